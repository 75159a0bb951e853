// Prediction of many rows: with pauses, in bounded memory, and on a pool.
import { Matrix } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import { range } from "../data/rows.js";
import type { Processor, Routine } from "../runtime/job.js";
import { handOut } from "../runtime/routine.js";
import type { AnyModel } from "./estimator-definition.js";
import { answersOf, outputsOf, outputWidthOf, warmUp } from "./inference.js";

/** A caller names the processor, and so need not carry its code. */
const PREDICT = "predict";

const FIRST_BLOCK_ROWS = 128;
/** Larger blocks gain nothing, and what they leave for the collector adds to the peak. */
const MAX_BLOCK_ROWS = 8192;
const BLOCK_GROWTH = 4;
/** A block quicker than this may grow, and still end well within a pause's reach. */
const QUICK_BLOCK_MS = 15;
/** More ranges than threads, so that a slow thread does not hold up the rest. */
const RANGES_PER_THREAD = 4;
const MIN_RANGE_ROWS = 256;

/** What is kept of each row: all its outputs, or one column with its answer. */
type Kept = "outputs" | "answers";

type RowRange = readonly [start: number, end: number];

function sliceRows(features: Features, start: number, end: number): Features {
  const { cols, data, mayHaveMissing } = features;
  // Only a message about a missing value needs to know where the rows came from.
  const rowIds =
    features.rowIds?.subarray(start, end) ?? (mayHaveMissing ? range(start, end) : undefined);
  return { ...features, rows: end - start, data: data.subarray(start * cols, end * cols), rowIds };
}

function emptyResult(model: AnyModel, rows: number, kept: Kept): Matrix {
  return new Matrix(rows, kept === "outputs" ? outputWidthOf(model) : 1);
}

/** `outputsOf` with pauses. Blocks grow while they are quick, since models differ 1,000-fold. */
export function* predictInBlocks(
  model: AnyModel,
  features: Features,
  kept: Kept = "outputs",
): Routine<Matrix> {
  const { rows } = features;
  yield* warmUp(model);
  if (rows <= FIRST_BLOCK_ROWS && kept === "outputs") return outputsOf(model, features);
  const result = emptyResult(model, rows, kept);
  for (let start = 0, blockRows = FIRST_BLOCK_ROWS; start < rows; ) {
    const end = Math.min(rows, start + blockRows);
    const began = performance.now();
    const block = sliceRows(features, start, end);
    result.data.set(
      kept === "outputs" ? outputsOf(model, block).data : answersOf(model, block),
      start * result.cols,
    );
    const isQuick = performance.now() - began < QUICK_BLOCK_MS;
    if (isQuick && blockRows < MAX_BLOCK_ROWS) blockRows *= BLOCK_GROWTH;
    start = end;
    yield start / rows;
  }
  return result;
}

export const predictProcessor: Processor<
  { model: AnyModel; features: Features; kept: Kept },
  RowRange,
  Float64Array
> = {
  name: PREDICT,
  open: ({ model, features, kept }) => ({
    *run([start, end]) {
      return (yield* predictInBlocks(model, sliceRows(features, start, end), kept)).data;
    },
  }),
};

/** `predictInBlocks`, with the rows shared out among some threads. */
export function* predictOnPool(
  model: AnyModel,
  features: Features,
  kept: Kept,
  threads?: number,
): Routine<Matrix> {
  if (!threads) return yield* predictInBlocks(model, features, kept);
  const { rows } = features;
  const step = Math.max(MIN_RANGE_ROWS, Math.ceil(rows / (threads * RANGES_PER_THREAD)));
  const ranges: RowRange[] = [];
  for (let start = 0; start < rows; start += step)
    ranges.push([start, Math.min(rows, start + step)]);
  const parts = yield* handOut<Float64Array>(PREDICT, { model, features, kept }, ranges);
  if (!parts) return yield* predictInBlocks(model, features, kept);
  const result = emptyResult(model, rows, kept);
  for (const [index, part] of parts.entries())
    result.data.set(part, ranges[index][0] * result.cols);
  return result;
}
