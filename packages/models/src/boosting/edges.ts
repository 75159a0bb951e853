import { sortedValues } from "@sepal/linalg";
import { thresholdBetween } from "../tree/format/tree.js";

/** The edges between a column's bins, rising. A value on an edge belongs to the bin below. */
export function findEdges(values: Float64Array, maxBins: number): number[] {
  const sorted = sortedValues(values);

  const betweenValues: number[] = [];
  for (let i = 1; i < sorted.length && betweenValues.length < maxBins; i++) {
    if (sorted[i] !== sorted[i - 1]) betweenValues.push(thresholdBetween(sorted[i - 1], sorted[i]));
  }
  if (betweenValues.length < maxBins) return betweenValues;

  const quantiles = Array.from({ length: maxBins - 1 }, (_, edge) => {
    // Going by way of a percentage rounds as scikit-learn does, which decides a row's bin now and then.
    const place = (sorted.length - 1) * (((edge + 1) * (100 / maxBins)) / 100);
    return thresholdBetween(sorted[Math.floor(place)], sorted[Math.ceil(place)]);
  });
  return [...new Set(quantiles)];
}
