import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { commitCopy, manifestOf, PACKAGES, run } from "../scripts/workspace.js";
import { createProject, runBin } from "./project.js";
import { checkQueue } from "./queue.js";

/** The bins run, and a strict program compiles and trains on the pool. */
function checkUse(project: string): void {
  assert.match(runBin(project, "iris-cli"), /accuracy/i);
  assert.match(runBin(project, "iris-cli", "predict", "5.1", "3.5", "1.4", "0.2"), /setosa/);
  assert.match(runBin(project, "enron-report", "--sample", "--folds", "20"), /fictional/i);
  const sizes = Array.from({ length: 40 }, (_, row) => (row * 17) % 41).map(
    (size) => `${size / 4},${size < 20 ? "small" : "large"}`,
  );
  writeFileSync(join(project, "sizes.csv"), `size,kind\n${sizes.join("\n")}\n`);
  runBin(project, "sepal", "train", "--data", "sizes.csv", "--out", "sizes.json");
  assert.match(runBin(project, "sepal", "predict", "--load", "sizes.json", "9"), /^large/m);
  runBin(project, "tsc");
  run(project, "node", "out/train.js");
}

export function checkTarballs(project: string): void {
  checkUse(project);
  for (const folder of PACKAGES) {
    const { name, version, exports } = manifestOf(folder);
    const files = readdirSync(join(project, "node_modules", name));
    for (const file of ["LICENSE", "README.md"]) {
      assert.ok(files.includes(file), `The tarball of ${name} has no ${file}.`);
    }
    const tarball = `${name.replace("@sepal/", "sepal-")}-${version}.tgz`;
    runBin(project, "publint", "--strict", tarball);
    if (exports) runBin(project, "attw", "--profile", "esm-only", tarball);
  }
}

export async function checkGitInstall(scratch: string): Promise<void> {
  const repository = join(scratch, "repository");
  commitCopy(repository);
  const project = createProject(join(scratch, "project"), [`git+${pathToFileURL(repository)}`]);
  const program = join(project, "train.ts");
  writeFileSync(program, readFileSync(program, "utf8").replaceAll("@sepal/", "sepal/"));
  checkUse(project);
  await checkQueue(project, "sepal/");
}
