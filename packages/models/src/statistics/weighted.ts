// Summaries of one array of numbers, whose rows may have weights.
import { gather, range } from "../data/rows.js";
import { partitionAt } from "./partition.js";

/** Sums are taken about the first value, so that a large offset costs no digits. */
export function weightedMean(values: Float64Array, weights?: Float64Array): number {
  let sum = 0;
  let total = 0;
  for (let row = 0; row < values.length; row++) {
    const weight = weights ? weights[row] : 1;
    sum += weight * (values[row] - values[0]);
    total += weight;
  }
  return values[0] + sum / total;
}

function interpolatedQuantile(values: Float64Array, share: number): number {
  const keys = values.slice();
  const place = share * (keys.length - 1);
  const below = Math.floor(place);
  partitionAt(keys, 0, keys.length, below);
  if (place === below) return keys[below];
  let next = Number.POSITIVE_INFINITY;
  for (let i = below + 1; i < keys.length; i++) if (keys[i] < next) next = keys[i];
  return keys[below] + (place - below) * (next - keys[below]);
}

function totalAt(weights: Float64Array, rows: Int32Array, start: number, end: number): number {
  let total = 0;
  for (let i = start; i < end; i++) total += weights[rows[i]];
  return total;
}

/**
 * The value that a share of the rows lies below. Without weights it is interpolated between
 * neighbours. With them it is the first value at which the running weight reaches the share.
 */
export function weightedQuantile(
  values: Float64Array,
  share: number,
  weights?: Float64Array,
): number {
  if (!weights) return interpolatedQuantile(values, share);
  const all = range(0, values.length);
  const rows = weights.includes(0) ? all.filter((row) => weights[row] > 0) : all;
  const keys = gather(values, rows);
  const wanted = share * totalAt(weights, rows, 0, rows.length);
  let start = 0;
  // Halving the stretch that holds the answer takes linear time, where sorting would not.
  for (let end = rows.length, passed = 0; end - start > 1; ) {
    const middle = (start + end) >>> 1;
    partitionAt(keys, start, end, middle, rows);
    const reached = passed + totalAt(weights, rows, start, middle);
    if (reached >= wanted) end = middle;
    else [start, passed] = [middle, reached];
  }
  return keys[start];
}

/** The root of the mean squared distance from `centre`. */
export function weightedDeviation(
  values: Float64Array,
  centre: number,
  weights?: Float64Array,
): number {
  // Dividing by the largest first keeps the squares from overflowing, or vanishing.
  const largest = values.reduce((most, value) => Math.max(most, Math.abs(value - centre)), 0);
  const shares = values.map((value) => (value - centre) / (largest || 1));
  const squares = shares.map((share) => share * share);
  return largest * Math.sqrt(weightedMean(squares, weights));
}
