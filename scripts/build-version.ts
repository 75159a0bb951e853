// Writes the version by which a queue's clients and workers know each other. Installs from git all
// have one number, so it also has a digest of the code that computes a model.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { manifestOf, ROOT } from "./workspace.js";

const digest = createHash("sha256");
for (const folder of ["packages/linalg/src", "packages/models/src"]) {
  // Another system's separators and line ends must not make another version.
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.wasm|\.generated)\.ts$/.test(file))
    .map((file) => file.replaceAll(sep, "/"));
  for (const file of files.sort())
    digest.update(readFileSync(join(ROOT, folder, file), "utf8").replaceAll("\r\n", "\n"));
}
const version = `${manifestOf("packages/models").version}+${digest.digest("hex").slice(0, 8)}`;
writeFileSync(
  join(ROOT, "packages/models/src/queue/version.generated.ts"),
  `export const VERSION: string = "${version}";\n`,
);
