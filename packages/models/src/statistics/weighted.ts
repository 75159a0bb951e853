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

/** Penalties are in the unit of the weights, and weights of any size would overflow or vanish. */
export function withMeanOfOne(weights: Float64Array, count = weights.length): Float64Array {
  const largest = weights.reduce((most, weight) => Math.max(most, weight));
  const mean = weights.reduce((sum, weight) => sum + weight / largest, 0) / count;
  return weights.map((weight) => weight / largest / mean);
}
