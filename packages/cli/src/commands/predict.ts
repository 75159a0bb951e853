import type { Table } from "@sepal/datasets";
import { SepalError } from "@sepal/linalg";
import type { Predictor, RunOptions } from "@sepal/models";
import type { PredictFlags } from "../flags/flags.js";
import { readOptionsOf } from "../flags/read-flags.js";
import { checkHas, readModelRows } from "../input/model-rows.js";
import { loadSaved, type SavedModel } from "../input/saved-model.js";
import { openSource, pathOf } from "../input/source.js";
import { readTypedRow } from "../input/typed-row.js";
import { unknownCategories } from "../input/unknown-categories.js";
import { changesIn, driftWarnings, farValueWarnings } from "../monitor/drift.js";
import { checkOutputs, writeOutput } from "../outputs.js";
import { predicting } from "../pace.js";
import type { Preset } from "../preset.js";
import { type Block, csvChunks, jsonChunks, textChunks } from "../render/predictions.js";
import { answersOf, PREDICTIONS_FILE } from "../tasks/answers.js";
import { count, note, write } from "../terminal/output.js";
import { withPool } from "../threads.js";

/** A block has about this many cells of input and output. */
const BLOCK_CELLS = 1 << 18;
/** But enough rows to share among threads, and to learn how wide an answer is. */
const LEAST_BLOCK_ROWS = 1024;
/** So that an id such as 007 or NA is copied as it is. */
const AS_TYPED = { kind: "string", notation: { usualMissing: false } } as const;

async function readRows(
  saved: SavedModel,
  values: readonly string[],
  flags: PredictFlags,
): Promise<{ X: Table; kept: Table }> {
  const keep = [...new Set(flags.keep)];
  const options = readOptionsOf(flags);
  if (values.length === 0) {
    const source = await openSource(flags.data);
    const extras = keep.map((name) => ({ name, ...AS_TYPED }));
    const { X, file } = await readModelRows(source, saved, options, extras);
    checkHas(file, keep);
    return { X, kept: file.select(...keep) };
  }
  if (flags.data !== undefined) {
    throw new SepalError("invalid-option", "Give values or --data, not both.");
  }
  const X = await readTypedRow(saved.model, values, options);
  return { X, kept: X.select(...keep) };
}

async function* blocksOf(
  model: Predictor,
  X: Table,
  { pool, onProgress }: RunOptions,
): AsyncGenerator<Block> {
  let start = 0;
  let size = LEAST_BLOCK_ROWS;
  do {
    const rowCount = Math.min(size, X.rowCount - start);
    const rows = X.take(Int32Array.from({ length: rowCount }, (_, row) => start + row));
    const answers = await answersOf(model, rows, { pool }).catch((error) => {
      if (start === 0 || !(error instanceof SepalError) || !error.details.rows) throw error;
      const origin = ` Row index 0 is here row ${start + 1} of the data.`;
      throw new SepalError(error.code, [...error.parts, origin], { cause: error });
    });
    yield { start, rowCount, answers };
    start += rowCount;
    onProgress?.(start / X.rowCount);
    const width = X.columns.length + answers.columns.length;
    size = Math.max(LEAST_BLOCK_ROWS, Math.ceil(BLOCK_CELLS / width));
  } while (start < X.rowCount);
}

export async function runPredict(
  values: readonly string[],
  flags: PredictFlags,
  preset: Preset,
): Promise<void> {
  const { out, json, force } = flags;
  const isTyped = values.length > 0;
  const rules = { force, inputs: [flags.load, isTyped ? undefined : pathOf(flags.data)] };
  const output =
    out === undefined ? undefined : { flag: "--out", path: out, kind: PREDICTIONS_FILE };
  if (output) await checkOutputs([output], rules);

  const saved = await loadSaved(flags.load, preset);
  const { model } = saved;
  const { X, kept } = await readRows(saved, values, flags);
  for (const text of [...X.warningParts, ...unknownCategories(model, X)]) note(text);

  const isForPerson = isTyped && !output && process.stdout.isTTY;
  const chunksOf = json ? jsonChunks : isForPerson ? textChunks : csvChunks;
  await withPool(flags.threads, (pool) =>
    predicting(model, X, pool, (options) => {
      // A bar would be drawn among the rows.
      const onProgress = !output && process.stdout.isTTY ? undefined : options.onProgress;
      const chunks = chunksOf(blocksOf(model, X, { ...options, onProgress }), kept);
      return output ? writeOutput(output, chunks, rules) : write(chunks);
    }),
  );
  if (output) note(`Wrote ${count(X.rowCount, "prediction")} to ${out}.`);
  // Last, so that the first answers do not wait for it, and do not scroll it away.
  const warnings = isTyped ? farValueWarnings(model, X) : driftWarnings(changesIn(model, X));
  for (const warning of warnings) note(`warning: ${warning}`);
}
