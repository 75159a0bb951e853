import { Readable } from "node:stream";
import type { Table } from "@sepal/datasets";
import { checkOutputPath, writeFileAtomic } from "@sepal/datasets/node";
import { SepalError } from "@sepal/linalg";
import type { Model } from "@sepal/models";
import type { PredictFlags } from "../flags/flags.js";
import { readOptionsOf } from "../flags/read-flags.js";
import { readModelRows } from "../input/model-rows.js";
import { loadSaved } from "../input/saved-model.js";
import { pathOf } from "../input/source.js";
import { readTypedRow } from "../input/typed-row.js";
import { unknownCategories } from "../input/unknown-categories.js";
import type { Preset } from "../preset.js";
import { probabilitiesFor } from "../probabilities.js";
import { csvChunks, jsonChunks, type Predictions, textOf } from "../render/predictions.js";
import { count, note, print, write } from "../terminal/output.js";
import { withPool } from "../threads.js";

async function readRows(
  model: Model,
  values: readonly string[],
  flags: PredictFlags,
  preset: Preset,
): Promise<{ X: Table; kept: Table }> {
  const keep = [...new Set(flags.keep)];
  if (values.length === 0) {
    const { X, file } = await readModelRows(model, flags, preset, keep);
    return { X, kept: file.select(...keep) };
  }
  if (flags.data !== undefined) {
    throw new SepalError("invalid-option", "Give values or --data, not both.");
  }
  const X = await readTypedRow(model, values, readOptionsOf(flags));
  return { X, kept: X.select(...keep) };
}

async function predict(
  values: readonly string[],
  flags: PredictFlags,
  preset: Preset,
): Promise<Predictions> {
  const model = await loadSaved(flags.load ?? preset.saved?.path);
  const { X, kept } = await readRows(model, values, flags, preset);
  for (const text of [...X.warnings, ...unknownCategories(model, X)]) note(text);
  const probabilities = await withPool(flags.threads, (pool) => probabilitiesFor(model, X, pool));
  return { classes: model.classes, labels: model.labelsOf(probabilities), probabilities, kept };
}

export async function runPredict(
  values: readonly string[],
  flags: PredictFlags,
  preset: Preset,
): Promise<void> {
  const { out, json } = flags;
  const inputs = [flags.load, values.length > 0 ? undefined : pathOf(flags.data)];
  if (out !== undefined) await checkOutputPath(out, { inputs });
  const predictions = await predict(values, flags, preset);
  const chunks = json ? jsonChunks(predictions) : csvChunks(predictions);
  if (out !== undefined) {
    await writeFileAtomic(out, chunks, { inputs });
    note(`Wrote ${count(predictions.labels.length, "prediction")} to ${out}.`);
  } else if (values.length > 0 && process.stdout.isTTY && !json) {
    print(textOf(predictions));
  } else {
    await write(Readable.from(chunks));
  }
}
