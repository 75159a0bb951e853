// Builds the program in the current folder as a few files, in the folder that the argument names.
// Node takes longer to find and load the packages' hundreds of modules than to predict a row.
import { join } from "node:path";
import { build } from "rolldown";
import { thirdPartyNotices } from "./third-party-notices.js";

await build({
  input: ["src/main.ts", join(import.meta.dirname, "../packages/cli/src/worker.ts")],
  platform: "node",
  // Optional peers, which only a queue loads.
  external: ["bullmq", "ioredis"],
  // write-file-atomic is CommonJS, and names its temporary files after its own path.
  transform: { define: { __filename: "import.meta.filename" } },
  plugins: [thirdPartyNotices],
  output: { dir: process.argv[2], cleanDir: true, comments: false },
});
