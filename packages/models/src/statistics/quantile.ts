import { gather, range } from "../data/rows.js";
import { partitionAt } from "./partition.js";

/**
 * The value that a share of some sorted values lies below. It is interpolated from the nearer
 * neighbour, as NumPy does, since rounding decides on which side of it that neighbour falls.
 */
export function sortedQuantile(sorted: ArrayLike<number>, share: number): number {
  const place = share * (sorted.length - 1);
  const nearer = Math.round(place);
  if (place === nearer) return sorted[nearer];
  return sorted[nearer] + (place - nearer) * (sorted[Math.ceil(place)] - sorted[Math.floor(place)]);
}

function plainQuantile(values: Float64Array, share: number): number {
  const keys = values.slice();
  const below = Math.floor(share * (keys.length - 1));
  // Only the two neighbours need be where sorting would put them.
  partitionAt(keys, 0, keys.length, below);
  for (let i = below + 2; i < keys.length; i++)
    if (keys[i] < keys[below + 1]) keys[below + 1] = keys[i];
  return sortedQuantile(keys, share);
}

function totalAt(weights: Float64Array, rows: Int32Array, start: number, end: number): number {
  let total = 0;
  for (let i = start; i < end; i++) total += weights[rows[i]];
  return total;
}

/** For each of some rising shares, the first value at which the running weight reaches it. */
export function weightedQuantiles(
  values: Float64Array,
  shares: readonly number[],
  weights: Float64Array,
): number[] {
  const all = range(0, values.length);
  const rows = weights.includes(0) ? all.filter((row) => weights[row] > 0) : all;
  const keys = gather(values, rows);
  const total = totalAt(weights, rows, 0, rows.length);
  // Only the stretches that hold an answer are halved, so one share takes linear time.
  function select(wanted: readonly number[], start: number, end: number, passed: number): number[] {
    if (wanted.length === 0 || end - start <= 1) return wanted.map(() => keys[start]);
    const middle = (start + end) >>> 1;
    partitionAt(keys, start, end, middle, rows);
    const reached = passed + totalAt(weights, rows, start, middle);
    const lower = wanted.filter((share) => share * total <= reached);
    return select(lower, start, middle, passed).concat(
      select(wanted.slice(lower.length), middle, end, reached),
    );
  }
  return select(shares, 0, rows.length, 0);
}

/** The value that a share of the rows lies below. Only without weights is it interpolated. */
export function weightedQuantile(
  values: Float64Array,
  share: number,
  weights?: Float64Array,
): number {
  return weights ? weightedQuantiles(values, [share], weights)[0] : plainQuantile(values, share);
}
