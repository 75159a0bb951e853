// A user's project, made from the files in `project`.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { manifestOf, packAll, ROOT, run } from "../scripts/workspace.js";

/** Installed here and not in the checkout, so that an ordinary install stays light. */
const TOOLS = ["@arethetypeswrong/cli@0.18", "publint@0.3", "vite@8", "workerd@1"];

/** A project with the compiler that the repository uses, and with these packages. */
export function createProject(folder: string, packages: readonly string[]): string {
  cpSync(join(ROOT, "checks/project"), folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, type: "module" }));
  const { devDependencies = {} } = manifestOf(".");
  const compiler = ["typescript", "@types/node"].map((name) => `${name}@${devDependencies[name]}`);
  run(folder, "npm", "install", "--prefer-offline", ...compiler, ...packages);
  return folder;
}

/** The tarballs stay in the project's folder. */
export function projectFromTarballs(folder: string): string {
  return createProject(folder, [...packAll(ROOT, folder), ...TOOLS]);
}

/** Runs a command that the project has installed. */
export function runBin(project: string, name: string, ...args: string[]): string {
  return run(project, join(project, "node_modules/.bin", name), ...args);
}
