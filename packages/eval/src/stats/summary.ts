const LANES = 8;
const LARGEST_BLOCK = 128;

/**
 * Pairwise summation, in NumPy's order. Rounding decides between candidates whose mean scores are
 * all but equal, so the order is what makes a search choose as scikit-learn's does.
 */
export function sum(values: ArrayLike<number>, start = 0, end = values.length): number {
  const count = end - start;
  if (count > LARGEST_BLOCK) {
    const middle = start + Math.floor(count / 2 / LANES) * LANES;
    return sum(values, start, middle) + sum(values, middle, end);
  }
  const rest = end - (count % LANES);
  const lane = (offset: number): number => {
    let total = 0;
    for (let i = start + offset; i < rest; i += LANES) total += values[i];
    return total;
  };
  let total =
    count < LANES
      ? 0
      : lane(0) + lane(1) + (lane(2) + lane(3)) + (lane(4) + lane(5) + (lane(6) + lane(7)));
  for (let i = rest; i < end; i++) total += values[i];
  return total;
}

/** The scores that are not NaN. An undefined score is left out, and never counted as 0. */
export function defined(scores: readonly number[]): number[] {
  return scores.filter((score) => !Number.isNaN(score));
}

export function mean(scores: readonly number[]): number {
  const values = defined(scores);
  return sum(values) / values.length;
}

/** The standard deviation about the mean, dividing by the count as scikit-learn's results do. */
export function deviation(scores: readonly number[]): number {
  const centre = mean(scores);
  return Math.sqrt(mean(scores.map((score) => (score - centre) ** 2)));
}
