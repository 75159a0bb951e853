import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { readTable } from "@sepal/datasets/node";
import { SepalError } from "@sepal/linalg";
import { flagName } from "../../flags/spelling.js";
import { trainingReadOptions } from "../../input/problem.js";
import { nameOf, openSource, pathOf, type Source } from "../../input/source.js";
import type { ReportFlags, ReportPreset } from "../flags.js";
import type { Provenance } from "../report.js";
import { readForSaved, savedInput } from "./saved-input.js";
import { tableInput } from "./table-input.js";

const TRAINING_FLAGS = ["task", "drop", "use", "time", "effort"] as const;
const TABLE_FLAGS = ["positive", "id", "dropRow", "groups", "cost"] as const;

async function provenanceOf(data: string, source: Source): Promise<Provenance> {
  const hash = createHash("sha256");
  for await (const chunk of typeof source === "string" ? createReadStream(source) : [source])
    hash.update(chunk);
  return { file: basename(nameOf(data)), sha256: hash.digest("hex"), credit: null };
}

function refuse(flags: ReportFlags, keys: readonly (keyof ReportFlags)[], reason: string): void {
  const given = keys.find((key) => flags[key] !== undefined);
  if (given === undefined) return;

  throw new SepalError("invalid-option", `--${flagName(given)} ${reason}`);
}

export async function loadInput(
  flags: ReportFlags,
  preset?: ReportPreset,
): ReturnType<ReportPreset["load"]> {
  const { data, target, load } = flags;
  if (preset && target === undefined && load === undefined) {
    const reason = "is for a table of your own. Give it with --data and --target.";
    refuse(flags, [...TRAINING_FLAGS, ...TABLE_FLAGS], reason);
    return preset.load(flags);
  }
  if (data === undefined) {
    throw new SepalError("invalid-option", "The report needs a table. Name its file with --data.");
  }
  const path = pathOf(data);
  if (load !== undefined) {
    const reason = "is for training, and --load takes a model as it was saved.";
    refuse(flags, [...TRAINING_FLAGS, "metric", "folds", "saveModel"], reason);
    const source = await openSource(data);
    const read = await readForSaved(source, { ...flags, load });
    return { input: savedInput(read, await provenanceOf(data, source), flags), path };
  }
  if (target === undefined) {
    throw new SepalError(
      "invalid-option",
      "Name the column to predict with --target, or a saved model with --load.",
    );
  }
  const source = await openSource(data);
  const table = await readTable(source, trainingReadOptions(flags));
  return { input: tableInput(table, await provenanceOf(data, source), { ...flags, target }), path };
}
