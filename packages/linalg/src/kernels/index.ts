export { ShareableKernel, type WorkspaceHandle } from "./shareable.js";
export { Kernel, Workspace } from "./workspace.js";
