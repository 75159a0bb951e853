import { readFileSync } from "node:fs";
import { thirdPartyNotices } from "../../scripts/third-party-notices.js";

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

// Node takes longer to find and load a reader's forty modules than to read a small file, so each
// format is built as a few. Dependencies stay imports, but for the rules of cells, which hold no state.
// The other libraries are bundled: two are patched, and of Arrow's 8 MB only a few classes are used.
export default {
  input: { index: "src/index.ts", "node/index": "src/node/index.ts" },
  platform: "neutral",
  resolve: { mainFields: ["module", "main"] },
  external: (name: string): boolean =>
    name !== "@sepal/linalg/cells" &&
    (name.startsWith("node:") ||
      Object.keys(dependencies).some((own) => name.startsWith(`${own}/`) || name === own)),
  plugins: [thirdPartyNotices],
  output: { dir: "dist", cleanDir: true, chunkFileNames: "chunks/[name].js" },
};
