// Makes the repository's root installable from a git URL, where `workspace:` ranges cannot work:
// `dist` gets every package, installed from its tarball, and an entry such as `sepal/models` for
// each of their exports.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import {
  copySources,
  inScratch,
  manifestOf,
  PACKAGES,
  packAll,
  pnpm,
  ROOT,
  run,
} from "./workspace.js";

const DIST = join(ROOT, "dist");

function writeEntries(): void {
  for (const { name, exports = {} } of PACKAGES.map((folder) => manifestOf(folder))) {
    for (const subpath of Object.keys(exports)) {
      const specifier = name + subpath.slice(1);
      const entry = join(DIST, specifier.replace("@sepal/", ""));
      mkdirSync(dirname(entry), { recursive: true });
      for (const extension of [".js", ".d.ts"]) {
        writeFileSync(entry + extension, `export * from "${specifier}";\n`);
      }
    }
  }
}

function prepareRoot(scratch: string): void {
  // A copy, because the checkout's node_modules may be npm's.
  copySources(scratch);
  pnpm(scratch, "install", "--frozen-lockfile");
  pnpm(scratch, "run", "build");
  const tarballs = packAll(scratch, scratch);
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST);
  run(DIST, "npm", "install", "--prefix", DIST, "--no-save", "--no-bin-links", ...tarballs);
  writeEntries();
}

// pnpm runs `prepare` on every install in a checkout, and `prepack` when it installs from git.
// npm runs `prepare` twice when it installs from git.
const { npm_lifecycle_event: event, npm_execpath: manager = "" } = process.env;
if (event === "prepack" || !(basename(manager).startsWith("pnpm") || existsSync(DIST))) {
  await inScratch(prepareRoot);
}
