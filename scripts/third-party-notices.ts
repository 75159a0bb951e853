import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "rolldown";

// With "license" in this name, pnpm would leave our own licence out of the tarball.
const FILE_NAME = "THIRD-PARTY-NOTICES.txt";
const RULE = `\n\n${"-".repeat(72)}\n\n`;
const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
const BUILT_FOLDER = /^.*[\\/]dist(?=[\\/])/;

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Writes the licences of the packages in a bundle, and of those that they have bundled in turn. */
export const thirdPartyNotices: Plugin = {
  name: "third-party-notices",
  generateBundle(_options, files): void {
    const modules = Object.values(files).flatMap((file) =>
      file.type === "chunk" ? file.moduleIds : [],
    );
    const foldersLike = (form: RegExp): string[] => [
      ...new Set(modules.flatMap((path) => form.exec(path) ?? [])),
    ];
    const inherited = foldersLike(BUILT_FOLDER)
      .map((folder) => join(folder, FILE_NAME))
      .filter(existsSync)
      .flatMap((path) => readFileSync(path, "utf8").trim().split(RULE));
    const notices = new Set([...foldersLike(PACKAGE_FOLDER).map(noticeOf), ...inherited]);
    const source = `${[...notices].sort().join(RULE)}\n`;
    this.emitFile({ type: "asset", fileName: FILE_NAME, source });
  },
};
