import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { readTable } from "@sepal/datasets/node";
import { SepalError } from "@sepal/linalg";
import { readOptionsOf } from "../../flags/read-flags.js";
import type { ReportFlags, ReportPreset } from "../flags.js";
import { tableInput } from "./table-input.js";

const TABLE_FLAGS = ["positive", "id", "drop", "dropRow", "use", "groups", "time"] as const;

/** Null for a pipe, which cannot be read twice. */
async function checksumOf(path: string): Promise<string | null> {
  if (!(await stat(path)).isFile()) return null;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

export async function loadInput(
  flags: ReportFlags,
  preset?: ReportPreset,
): ReturnType<ReportPreset["load"]> {
  const { data, target } = flags;
  if (target === undefined) {
    if (preset && TABLE_FLAGS.every((flag) => flags[flag] === undefined)) return preset.load(flags);
    throw new SepalError(
      "invalid-option",
      "--positive, --id, --drop, --drop-row, --use, --groups and --time are for a table of your own. Give it with --data and --target.",
    );
  }
  if (data === undefined) {
    throw new SepalError("invalid-option", "--target needs a table. Name its file with --data.");
  }
  const table = await readTable(data, readOptionsOf(flags));
  const source = { file: basename(data), sha256: await checksumOf(data), credit: null };
  return { input: tableInput(table, source, { ...flags, target }), path: data };
}
