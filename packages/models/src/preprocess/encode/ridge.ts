// The linear model behind a text's score.
import { Random } from "@sepal/linalg";
import type { Routine } from "../../runtime/job.js";
import { scaleOf } from "../rescale.js";
import { type TargetColumns, targetMoments } from "./cross-fit.js";
import { kernel, ROW_FIELDS, type Workspace } from "./ridge.wasm.js";
import type { TermWeights } from "./term-weights.js";

/** Each pass takes the error to about half, or less. */
const PASSES = 8;

/** Returns the address of the rows' fields. Rows with the same text share its terms. */
function putTexts(workspace: Workspace, texts: readonly TermWeights[]): number {
  const starts = new Map<TermWeights, number>();
  let count = 0;
  for (const text of new Set(texts)) {
    starts.set(text, count);
    count += text.indices.length;
  }
  const indices = workspace.allocate(4 * count);
  const weights = workspace.allocate(8 * count);
  const rows = workspace.allocate(4 * ROW_FIELDS * texts.length);
  const { i32, f64 } = workspace;
  for (const [text, start] of starts) {
    i32.set(text.indices, indices / 4 + start);
    f64.set(text.weights, weights / 8 + start);
  }
  for (let row = 0, at = rows / 4; row < texts.length; row++, at += ROW_FIELDS) {
    const start = starts.get(texts[row]) as number;
    i32[at] = indices + 4 * start;
    i32[at + 1] = weights + 8 * start;
    i32[at + 2] = texts[row].indices.length;
  }
  return rows;
}

/**
 * Ridge regression on each standardised column of the target, once for each set of rows. `use` gets
 * each fit: for each column in turn, a coefficient for each term.
 */
export function* fitRidges(
  texts: readonly TermWeights[],
  termCount: number,
  target: TargetColumns,
  rowSets: readonly Int32Array[],
  use: (coefficients: Float64Array, set: number) => void,
): Routine<void> {
  const { width, slots, values } = target;
  const workspace = kernel.acquire();
  try {
    const fields = putTexts(workspace, texts);
    const weights = workspace.put(target.weights);
    const targets = workspace.allocate(values.byteLength);
    const { top, exports } = workspace;
    for (const [set, rows] of rowSets.entries()) {
      workspace.top = top;
      const { means, variances } = targetMoments(target, rows);
      const order = workspace.put(rows);
      const duals = workspace.allocate(values.byteLength);
      const coefficients = workspace.allocateZeros(8 * width * termCount);
      const { i32, f64 } = workspace;
      const random = new Random(0);
      for (let slot = 0; slot < width; slot++) {
        const scale = scaleOf(Math.sqrt(variances[slot]), means[slot]);
        for (let row = 0; row < values.length; row++) {
          f64[targets / 8 + row] = ((slots[row] === slot ? values[row] : 0) - means[slot]) / scale;
          f64[duals / 8 + row] = 0;
        }
        const own = coefficients + 8 * slot * termCount;
        for (let pass = 0; pass < PASSES; pass++) {
          random.shuffle(i32.subarray(order / 4, order / 4 + rows.length));
          exports.descend(order, rows.length, fields, targets, weights, duals, own);
          yield;
        }
      }
      use(workspace.takeFloats(coefficients, width * termCount), set);
    }
  } finally {
    workspace.release();
  }
}
