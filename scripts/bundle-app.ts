// Builds the program in the current folder as a few files, in the folder that the argument names.
// Node takes longer to find and load the packages' hundreds of modules than to predict a row.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

const dir = process.argv[2];
const { output } = await build({
  input: ["src/main.ts", join(import.meta.dirname, "../packages/cli/src/worker.ts")],
  platform: "node",
  // Optional peers, which only a queue loads.
  external: ["bullmq", "ioredis"],
  // write-file-atomic is CommonJS, and names its temporary files after its own path.
  transform: { define: { __filename: "import.meta.filename" } },
  output: { dir, cleanDir: true, comments: false },
});

const modules = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
const bundled = new Set(modules.flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
const notices = [...bundled].map(noticeOf).sort();
// With "license" in this name, pnpm would leave our own licence out of the tarball.
writeFileSync(
  join(dir, "THIRD-PARTY-NOTICES.txt"),
  `${notices.join(`\n\n${"-".repeat(72)}\n\n`)}\n`,
);
