import { fileURLToPath } from "node:url";
import { afterAll, vi } from "vitest";
import { Workspace } from "../../../packages/cli/test/workspace.js";

/** A folder in which the command finds no Enron table. */
export function enronWorkspace(files?: Record<string, string>): Workspace {
  const workspace = new Workspace(
    files,
    fileURLToPath(new URL("../dist/main.js", import.meta.url)),
  );
  vi.stubEnv("SEPAL_DATA", "");
  for (const name of ["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"]) vi.stubEnv(name, workspace.folder);
  afterAll(() => vi.unstubAllEnvs());
  return workspace;
}
