// From a table to a compiled model, and that model where WebAssembly and eval are forbidden.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { run } from "../scripts/workspace.js";
import { visit, withChromium } from "./browser.js";

const STRICT_POLICY = { "Content-Security-Policy": "script-src 'self'" };
const EXPECTED = { answersAsNodeDoes: true, library: "SepalError unsupported" };

export async function checkShipping(project: string): Promise<void> {
  const folder = join(project, "shipping");
  const inFolder = (line: string): string => {
    const [name, ...args] = line.split(" ");
    return run(folder, join(project, "node_modules/.bin", name), ...args);
  };
  inFolder("tsc prepare.ts --ignoreConfig --strict --module nodenext --types node");
  run(folder, "node", "prepare.js");
  inFolder("sepal train --data customers.csv --effort quick --out model.json");
  run(folder, "node", "prepare.js", "answers");
  inFolder("sepal compile --load model.json --out churn.ts --reasons");
  inFolder("sepal compile --load model.json --out commented.mjs");
  inFolder("tsc");
  copyFileSync(join(folder, "built/churn.js"), join(folder, "churn.js"));

  // The compiled model stays out of the bundle, so that it runs as it was written.
  await build({
    cwd: folder,
    input: "findings.js",
    platform: "browser",
    external: ["./churn.js"],
    output: { file: join(folder, "bundle.js") },
  });
  assert.deepEqual(JSON.parse(inFolder("workerd test workerd.capnp")), EXPECTED);
  await withChromium(project, async (browser) => {
    assert.deepEqual(await visit(browser, folder, STRICT_POLICY), { ...EXPECTED, errors: [] });
  });
}
