import type { MatrixData } from "@sepal/linalg";
import type { Features } from "../../data/features.js";
import type { Processor, Routine } from "../../runtime/job.js";
import { fanOut, within } from "../../runtime/routine.js";
import { kernel } from "../grow/grow.wasm.js";

/** Columns that are read in one pass over the rows, which would otherwise be fetched for each. */
const COLUMNS_AT_ONCE = 4;
const ENTRY_BYTES = 8;
/** From this size on, columns are worth sharing out among threads, in this many ranges. */
const SHARED_CELLS = 100_000;
const RANGES = 8;

type ColumnRange = readonly [start: number, end: number];

/** Boosting, and a search on one fold, fit many trees to the same features. */
const cache = new WeakMap<Features, Int32Array>();

/** Copies a few columns from one row-major array to column-major order. */
function gather(
  { rows, cols, data }: MatrixData,
  first: number,
  count: number,
  target: Float64Array,
  at: number,
): void {
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < count; i++) target[at + i * rows + row] = data[row * cols + first + i];
  }
}

function* rankColumns(X: MatrixData, [start, end]: ColumnRange): Routine<Int32Array> {
  const { rows } = X;
  const ranks = new Int32Array(rows * (end - start));
  const workspace = kernel.acquire();
  try {
    const width = Math.min(end - start, COLUMNS_AT_ONCE);
    const columns = workspace.allocate(width * rows * 8);
    const result = workspace.allocate(rows * 4);
    const scratch = workspace.allocate(2 * rows * ENTRY_BYTES);
    for (let first = start; first < end; first += width) {
      const count = Math.min(width, end - first);
      gather(X, first, count, workspace.f64, columns / 8);
      for (let i = 0; i < count; i++) {
        workspace.exports.rankColumn(columns + i * rows * 8, rows, result, scratch);
        ranks.set(
          workspace.i32.subarray(result / 4, result / 4 + rows),
          (first + i - start) * rows,
        );
        yield;
      }
    }
    return ranks;
  } finally {
    workspace.release();
  }
}

export const rankProcessor: Processor<MatrixData, ColumnRange, Int32Array> = {
  name: "rank",
  open: (X) => ({ run: (range) => rankColumns(X, range) }),
};

/**
 * Each value's place among its column's distinct values, from 1, with 0 for a gap. Column after
 * column. `usesPool` is for callers that need the workers next, since starting them takes longer.
 */
export function* ranksOf(features: Features, usesPool = false): Routine<Int32Array> {
  let ranks = cache.get(features);
  if (ranks) return ranks;
  const { rows, cols, data } = features;
  if (usesPool && data.length >= SHARED_CELLS) {
    const count = Math.min(cols, RANGES);
    const edge = (range: number): number => Math.floor((range * cols) / count);
    const ranges = Array.from(
      { length: count },
      (_, range): ColumnRange => [edge(range), edge(range + 1)],
    );
    const parts = yield* within(0, 0, fanOut(rankProcessor, { rows, cols, data }, ranges));
    ranks = new Int32Array(data.length);
    for (const [range, part] of parts.entries()) ranks.set(part, edge(range) * rows);
  } else {
    ranks = yield* rankColumns(features, [0, cols]);
  }
  cache.set(features, ranks);
  return ranks;
}

/** The values that are not gaps, in rising order. Several times quicker than the built-in sort. */
export function sortedValues(values: Float64Array): Float64Array {
  return kernel.run((workspace) => {
    const column = workspace.put(values);
    const ranks = workspace.allocate(values.length * 4);
    const entries = workspace.allocate(2 * values.length * ENTRY_BYTES);
    const sorted = new Float64Array(
      workspace.exports.rankColumn(column, values.length, ranks, entries),
    );
    const { i32 } = workspace;
    for (let i = 0; i < sorted.length; i++) sorted[i] = values[i32[entries / 4 + 2 * i]];
    return sorted;
  });
}
