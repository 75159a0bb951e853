import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { runBin } from "./project.js";

const ALL_MODELS = 141_000;

/** The most that a page may download for each import, in gzipped bytes. */
const BUDGETS = [
  { name: "accuracy", from: "eval", bytes: 5_200 },
  { name: "standardScaler", from: "models", bytes: 16_500 },
  { name: "gaussianNB", from: "models", bytes: 19_000 },
  { name: "*", from: "models", bytes: ALL_MODELS },
];

/** Vite's polyfill is no part of Sepal. */
const CONFIG = "export default { build: { modulePreload: false } };";

export function checkBundleSize(project: string): void {
  const over = BUDGETS.filter(({ name, from, bytes }, index) => {
    const folder = join(project, `bundle-${index}`);
    mkdirSync(folder);
    const imports = name === "*" ? "* as used" : `{ ${name} as used }`;
    const script = `import ${imports} from "@sepal/${from}"; globalThis.used = used;`;
    writeFileSync(join(folder, "vite.config.js"), CONFIG);
    writeFileSync(join(folder, "index.html"), `<script type="module">${script}</script>`);
    runBin(project, "vite", "build", folder);
    const assets = join(folder, "dist/assets");
    const size = { page: 0, worker: 0 };
    for (const file of readdirSync(assets)) {
      const part = file.startsWith("index") ? "page" : "worker";
      size[part] += gzipSync(readFileSync(join(assets, file))).length;
    }
    // The worker's file is fetched only when a pool starts, so it has the largest budget to itself.
    console.log(`  ${name}: ${size.page} bytes gzipped, and ${size.worker} for a pool's workers`);
    return size.page > bytes || size.worker > ALL_MODELS;
  });
  assert.deepEqual(over, [], "These bundles are over their budget.");
}
