import type { Features } from "../../contract/features.js";
import type { Routine } from "../../contract/routine.js";
import { kernel } from "../grow/grow.wasm.js";

/** Columns that are read in one pass over the rows, which would otherwise be fetched for each. */
const COLUMNS_AT_ONCE = 4;
const ENTRY_BYTES = 8;

/** Boosting, and a search on one fold, fit many trees to the same features. */
const cache = new WeakMap<Features, Int32Array>();

/** Copies a few columns from one row-major array to column-major order. */
function gather(
  { rows, cols, data }: Features,
  first: number,
  count: number,
  target: Float64Array,
  at: number,
): void {
  for (let row = 0; row < rows; row++) {
    for (let i = 0; i < count; i++) target[at + i * rows + row] = data[row * cols + first + i];
  }
}

/** Each value's place among its column's distinct values, from 1, with 0 for a gap. Column after column. */
export function* ranksOf(features: Features): Routine<Int32Array> {
  const cached = cache.get(features);
  if (cached) return cached;
  const { rows, cols } = features;
  const ranks = new Int32Array(rows * cols);
  const workspace = kernel.acquire();
  try {
    const width = Math.min(cols, COLUMNS_AT_ONCE);
    const columns = workspace.allocate(width * rows * 8);
    const result = workspace.allocate(rows * 4);
    const scratch = workspace.allocate(2 * rows * ENTRY_BYTES);
    for (let first = 0; first < cols; first += width) {
      const count = Math.min(width, cols - first);
      gather(features, first, count, workspace.f64, columns / 8);
      for (let i = 0; i < count; i++) {
        workspace.exports.rankColumn(columns + i * rows * 8, rows, result, scratch);
        ranks.set(workspace.i32.subarray(result / 4, result / 4 + rows), (first + i) * rows);
        yield;
      }
    }
  } finally {
    workspace.release();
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
