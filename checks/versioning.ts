import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitCopy, manifestOf, PACKAGES, ROOT } from "../scripts/workspace.js";
import { runBin } from "./project.js";

/** A change to one package gives all of them the same new version. */
export function checkVersioning(copy: string): void {
  commitCopy(copy);
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  writeFileSync(join(copy, ".changeset/trial.md"), '---\n"@sepal/eval": minor\n---\n\nA trial.\n');
  runBin(copy, "changeset", "version");
  const versions = new Set(PACKAGES.map((folder) => manifestOf(folder, copy).version));
  assert.equal(versions.size, 1, `The packages have the versions ${[...versions].join(", ")}.`);
  assert.ok(!versions.has(manifestOf("packages/eval").version), "The version did not change.");
}
