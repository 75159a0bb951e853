import type { MatrixData } from "@sepal/linalg";
import { partitionAt } from "./partition.js";

/** Copies a column's values, without the missing ones, to the start of `target`, and counts them. */
export function gatherPresent(
  { cols, data }: MatrixData,
  col: number,
  target: Float64Array,
): number {
  let count = 0;
  for (let cell = col; cell < data.length; cell += cols) {
    if (!Number.isNaN(data[cell])) target[count++] = data[cell];
  }
  return count;
}

/** The median of the first `count` values, which it reorders, or NaN if there is none. */
export function medianOf(values: Float64Array, count: number): number {
  if (count === 0) return Number.NaN;
  const middle = count >>> 1;
  partitionAt(values, 0, count, middle);
  if (count % 2 === 1) return values[middle];
  let below = values[0];
  for (let i = 1; i < middle; i++) if (values[i] > below) below = values[i];
  return below / 2 + values[middle] / 2;
}
