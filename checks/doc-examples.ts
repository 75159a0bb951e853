import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "../scripts/workspace.js";
import { findPages } from "./pages.js";
import { runBin } from "./project.js";

/** A fenced block, perhaps indented in a list, whose language is `ts` with nothing after it. */
const EXAMPLE = /^( *)```ts\n(.*?)^\1```$/gms;

interface Example {
  /** The page and the line, as a file's name. */
  readonly name: string;
  readonly code: string;
}

function findExamples(): Example[] {
  return findPages().flatMap((page) => {
    const text = readFileSync(join(ROOT, page), "utf8");
    return [...text.matchAll(EXAMPLE)].map(({ 2: code, index }) => ({
      name: `${page.replaceAll("/", "-")}-line-${text.slice(0, index).split("\n").length}`,
      code,
    }));
  });
}

/** Compiles every example under `strict`, and runs each in an empty folder. */
export function checkDocExamples(project: string): void {
  const examples = findExamples();
  assert.ok(examples.length > 0, "No example was found.");
  const folder = join(project, "examples");
  mkdirSync(folder);
  for (const { name, code } of examples) writeFileSync(join(folder, `${name}.ts`), code);
  const config = {
    extends: "../tsconfig.json",
    include: ["."],
    compilerOptions: { outDir: "." },
    exclude: [],
  };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));

  const failures: string[] = [];
  const attempt = (step: () => unknown): void => {
    try {
      step();
    } catch (error) {
      failures.push((error as Error).message);
    }
  };
  attempt(() => runBin(project, "tsc", "--project", folder, "--rootDir", folder));
  for (const { name } of examples) {
    mkdirSync(join(folder, name));
    attempt(() => run(join(folder, name), "node", `../${name}.js`));
  }
  console.log(`  ${examples.length} examples`);
  assert.ok(failures.length === 0, failures.join("\n"));
}
