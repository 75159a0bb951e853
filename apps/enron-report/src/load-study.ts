import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { readOptionsOf } from "@sepal/cli";
import { loadEnron, readTable } from "@sepal/datasets/node";
import { SepalError } from "@sepal/linalg";
import type { Flags } from "./flags.js";
import { tableStudy } from "./study/any-table.js";
import { enronStudy, firmStudy } from "./study/enron.js";
import type { Study } from "./study/study.js";

/** A study, and the file that it was read from. */
interface Loaded {
  readonly study: Study;
  readonly path?: string;
}

/** Null for a pipe, which cannot be read twice. */
async function checksumOf(path: string): Promise<string | null> {
  if (!(await stat(path)).isFile()) return null;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

async function loadEnronStudy(flags: Flags): Promise<Loaded> {
  const { data, download } = flags;
  try {
    const found = await loadEnron({ path: data, download, read: readOptionsOf(flags) });
    return { study: enronStudy(found), path: found.path };
  } catch (error) {
    if (!(error instanceof SepalError) || download) throw error;
    if (data === undefined && error.code === "io-failed") {
      throw new SepalError(error.code, `${error.message} Or use --sample, for a fictional firm.`);
    }
    if (error.code !== "missing-column") throw error;
    throw new SepalError(
      error.code,
      `${error.message} For a table of your own, name its label with --target.`,
    );
  }
}

export async function loadStudy(flags: Flags): Promise<Loaded> {
  const { data, target, positive, id, drop, dropRow } = flags;
  if (target === undefined) {
    if ((positive ?? id ?? drop ?? dropRow) === undefined) {
      return flags.sample ? { study: firmStudy() } : loadEnronStudy(flags);
    }
    throw new SepalError(
      "invalid-option",
      "--positive, --id, --drop and --drop-row are for a table of your own. Give it with --data and --target.",
    );
  }
  if (data === undefined) {
    throw new SepalError("invalid-option", "--target needs a table. Name its file with --data.");
  }
  const table = await readTable(data, readOptionsOf(flags));
  const source = { file: basename(data), sha256: await checksumOf(data), credit: null };
  return { study: tableStudy(table, source, { ...flags, target }), path: data };
}
