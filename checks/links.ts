// Holds that every link between the Markdown pages leads to a file and a heading. `pnpm lint` runs it.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../scripts/workspace.js";
import { findPages } from "./pages.js";

const LINK = /\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g;

function proseOf(path: string): string {
  return readFileSync(path, "utf8").replace(/^ *```.*?^ *```$/gms, "");
}

/** As GitHub makes them. */
function anchorsOf(path: string): string[] {
  return [...proseOf(path).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const faults = findPages().flatMap((page) =>
  [...proseOf(join(ROOT, page)).matchAll(LINK)].flatMap(([link, file, anchor]) => {
    const target = file ? join(ROOT, dirname(page), file) : join(ROOT, page);
    const isSound = existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
    return isSound ? [] : `${page} links to ${link.slice(2, -1)}, which is not there.`;
  }),
);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
