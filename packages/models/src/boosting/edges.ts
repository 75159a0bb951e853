import { sortedValues } from "@sepal/linalg";
import { thresholdBetween } from "../tree/format/tree.js";

/** The place after the run of equal values that starts at `start`. */
function endOfRun(sorted: Float64Array, start: number): number {
  let last = start;
  let step = 1;
  for (; sorted[Math.min(last + step, sorted.length - 1)] === sorted[start]; step *= 2) {
    if (last + step >= sorted.length - 1) return sorted.length;
    last += step;
  }
  for (step >>= 1; step > 0; step >>= 1)
    if (last + step < sorted.length && sorted[last + step] === sorted[start]) last += step;
  return last + 1;
}

/** The edges between a column's bins, rising. A value on an edge belongs to the bin below. */
export function findEdges(values: Float64Array, maxBins: number): number[] {
  const sorted = sortedValues(values);
  const edges: number[] = [];
  for (let end = 0; end < sorted.length && edges.length < maxBins; end = endOfRun(sorted, end))
    if (end > 0) edges.push(thresholdBetween(sorted[end - 1], sorted[end]));
  if (edges.length < maxBins) return edges;

  const quantiles: number[] = [];
  for (let edge = 1; edge < maxBins; edge++) {
    // Going by way of a percentage rounds as scikit-learn does, which decides a row's bin now and then.
    const place = (sorted.length - 1) * ((edge * (100 / maxBins)) / 100);
    const quantile = thresholdBetween(sorted[Math.floor(place)], sorted[Math.ceil(place)]);
    // Adding 0 turns -0 into 0.
    if (quantile !== quantiles.at(-1)) quantiles.push(quantile + 0);
  }
  return quantiles;
}
