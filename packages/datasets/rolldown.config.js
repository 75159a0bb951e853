// Node takes longer to find and load a reader's forty modules than to read a small file, so each
// format is built as a few. Other packages stay imports.
export default {
  input: { index: "src/index.ts", "node/index": "src/node/index.ts" },
  platform: "neutral",
  external: /^(?:@|node:|[\w-]+(?:\/|$))/,
  output: { dir: "dist", cleanDir: true, chunkFileNames: "chunks/[name].js" },
};
