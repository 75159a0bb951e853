import type { MatrixData } from "../matrix.js";
import { ENTRY_BYTES, kernel, type Workspace } from "./rank.wasm.js";

/** Columns that are read in one pass over the rows, which would otherwise be fetched for each. */
const COLUMNS_AT_ONCE = 4;

function prepare(workspace: Workspace, rows: number): { ranks: number; entries: number } {
  const ranks = workspace.allocate(rows * 4);
  const entries = workspace.reserve(rows, ENTRY_BYTES);
  workspace.configure({ rows, ranks, entries, spareEntries: workspace.reserve(rows, ENTRY_BYTES) });
  return { ranks, entries };
}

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

/** The `denseRanks` of each column from `start` up to `end`, one column at a time. */
export function* columnRanks(X: MatrixData, start = 0, end = X.cols): Generator<Int32Array, void> {
  const { rows } = X;
  const workspace = kernel.acquire();
  try {
    const width = Math.min(end - start, COLUMNS_AT_ONCE);
    const columns = workspace.allocate(width * rows * 8);
    const { ranks } = prepare(workspace, rows);
    for (let first = start; first < end; first += width) {
      const count = Math.min(width, end - first);
      gather(X, first, count, workspace.f64, columns / 8);
      for (let i = 0; i < count; i++) {
        workspace.exports.rankColumn(columns + i * rows * 8);
        yield workspace.takeIntegers(ranks, rows);
      }
    }
  } finally {
    workspace.release();
  }
}

/** Each value's place among the distinct values, from 1 for the lowest, in linear time. NaN has 0. */
export function denseRanks(values: Float64Array): Int32Array {
  return kernel.run((workspace) => {
    const { ranks } = prepare(workspace, values.length);
    workspace.exports.rankColumn(workspace.put(values));
    return workspace.takeIntegers(ranks, values.length);
  });
}

/**
 * The values other than NaN, in rising order. Several times quicker than the built-in sort. They are
 * written to the start of `into` if that is given, which may be `values` itself.
 */
export function sortedValues(values: Float64Array, into?: Float64Array): Float64Array {
  return kernel.run((workspace) => {
    const { entries } = prepare(workspace, values.length);
    const column = workspace.put(values);
    const count = workspace.exports.rankColumn(column);
    workspace.exports.replaceEntriesByValues(column, count);
    if (!into) return workspace.takeFloats(entries, count);
    into.set(workspace.f64.subarray(entries / 8, entries / 8 + count));
    return into.subarray(0, count);
  });
}
