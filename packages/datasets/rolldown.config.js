// Node takes longer to find and load a reader's forty modules than to read a small file, so each
// format is built as a few. Other packages stay imports, but for the rules of cells, which hold no state.
export default {
  input: { index: "src/index.ts", "node/index": "src/node/index.ts" },
  platform: "neutral",
  external: /^(?!@sepal\/linalg\/cells)(?:@|node:|[\w-]+(?:\/|$))/,
  output: { dir: "dist", cleanDir: true, chunkFileNames: "chunks/[name].js" },
};
