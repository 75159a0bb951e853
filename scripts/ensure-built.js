// Installs and builds, quietly, unless nothing has changed since the last time. It is JavaScript
// because it runs before anything is installed, and it spares each command a second of starting
// npx, pnpm and Turbo.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const STAMP = "node_modules/.built";
const SOURCES = ["apps", "packages", "scripts", "pnpm-lock.yaml", "tsconfig.base.json"];
const NOT_SOURCES = new Set(["node_modules", "dist", "test", ".turbo"]);

/**
 * A folder's own time counts too, since it tells of files that were removed.
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path);
  const names = stats.isDirectory() ? readdirSync(path) : [];
  const sources = names.filter((name) => !NOT_SOURCES.has(name));
  return Math.max(stats.mtimeMs, ...sources.map((name) => lastChange(join(path, name))));
}

const builtAt = statSync(STAMP, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (SOURCES.some((path) => lastChange(path) > builtAt)) {
  console.error(existsSync("node_modules") ? "Building…" : "Installing and building…");
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  // Standard input and output belong to the command that follows.
  const { status, stdout, stderr } = spawnSync(
    `npx --yes --loglevel=error ${packageManager} run build`,
    { shell: true, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] },
  );
  if (status === 0) {
    writeFileSync(STAMP, "");
  } else {
    console.error(stdout, stderr);
    process.exitCode = 1;
  }
}
