import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { runBin } from "./project.js";

/** The most that a page may download for each import, in gzipped bytes. */
const BUDGETS = [
  { name: "gaussianNB", imports: "{ gaussianNB as used }", bytes: 19_500 },
  { name: "models", imports: "* as used", bytes: 142_000 },
];

export function checkBundleSize(project: string): void {
  const over = BUDGETS.filter(({ name, imports, bytes }) => {
    const folder = join(project, `bundle-${name}`);
    mkdirSync(folder);
    const script = `import ${imports} from "@sepal/models"; globalThis.used = used;`;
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
    return size.page > bytes || size.worker > BUDGETS[1].bytes;
  });
  assert.deepEqual(over, [], "These bundles are over their budget.");
}
