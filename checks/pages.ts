import { readdirSync } from "node:fs";
import { join } from "node:path";
import { PACKAGES, ROOT } from "../scripts/workspace.js";

/** The manual and the READMEs, as paths from the root. */
export function findPages(): string[] {
  return [".", "docs", "bench", ...PACKAGES].flatMap((folder) =>
    readdirSync(join(ROOT, folder))
      .filter((file) => file.endsWith(".md") && file !== "CHANGELOG.md")
      .map((file) => join(folder, file)),
  );
}
