// Summaries of one array of numbers, whose rows may have weights.
import { range } from "../data/rows.js";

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

/**
 * The value that a share of the rows lies below. Without weights it is interpolated between
 * neighbours. With them it is the first value at which the running weight reaches the share.
 */
export function weightedQuantile(
  values: Float64Array,
  share: number,
  weights?: Float64Array,
): number {
  if (!weights) {
    const sorted = values.toSorted();
    const place = share * (sorted.length - 1);
    const below = Math.floor(place);
    return sorted[below] + (place - below) * (sorted[Math.ceil(place)] - sorted[below]);
  }
  const order = range(0, values.length)
    .filter((row) => weights[row] > 0)
    .sort((a, b) => values[a] - values[b]);
  const wanted = share * order.reduce((total, row) => total + weights[row], 0);
  let passed = 0;
  for (const row of order) {
    passed += weights[row];
    if (passed >= wanted) return values[row];
  }
  return values[order[order.length - 1]];
}
