import { SepalError } from "@sepal/linalg";
import { describeColumn } from "../contract/features.js";
import type { TransformerSet } from "../contract/training-set.js";

/** Each array has a row for each class, or one row without labels, and a cell for each column. */
export interface Moments {
  /** The weight of the values that are present. Where it is 0, the other cells are 0 too. */
  readonly totals: Float64Array;
  readonly means: Float64Array;
  /** What rounding took from each mean, which matters where means are large and close. */
  readonly remainders: Float64Array;
  readonly variances: Float64Array;
}

/** A squared distance from pivot to mean, in variances, past which too many digits cancel. */
const FAR_PIVOT = 1000;

/** Sums are taken about pivots. One that is NaN becomes the first value that is met. */
function momentsAbout(
  { features: { rows, cols, data }, labels, weights }: TransformerSet,
  pivots: Float64Array,
): Moments {
  const [totals, means, sums, squares] = [0, 0, 0, 0].map(() => new Float64Array(pivots.length));
  const classWeights = new Float64Array(pivots.length / cols);
  for (let row = 0; row < rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    const code = labels ? labels[row] : 0;
    classWeights[code] += weight;
    for (let cell = row * cols, at = code * cols, end = at + cols; at < end; cell++, at++) {
      const deviation = data[cell] - pivots[at];
      if (!Number.isNaN(deviation)) {
        sums[at] += weight * deviation;
        squares[at] += weight * deviation * deviation;
      } else if (Number.isNaN(data[cell])) totals[at] -= weight;
      else pivots[at] = data[cell];
    }
  }
  for (let at = 0; at < pivots.length; at++) {
    totals[at] += classWeights[Math.floor(at / cols)];
    if (Number.isNaN(pivots[at])) {
      totals[at] = 0;
      continue;
    }
    const shift = sums[at] / totals[at];
    means[at] = pivots[at] + shift;
    sums[at] = shift - (means[at] - pivots[at]);
    squares[at] = Math.max(0, squares[at] / totals[at] - shift * shift);
  }
  return { totals, means, remainders: sums, variances: squares };
}

/**
 * Weighted means and variances, skipping gaps. Deviations from one of a column's own values keep
 * the digits that a large offset would cancel, and give a constant column a variance of exactly 0.
 * One pass does, unless that value proves to be an outlier.
 */
export function momentsOf(data: TransformerSet): Moments {
  const { features, classes } = data;
  const pivots = new Float64Array((classes?.length ?? 1) * features.cols).fill(Number.NaN);
  const moments = momentsAbout(data, pivots);
  const { means, variances } = moments;
  let cancelled = false;
  for (let at = 0; at < pivots.length; at++) {
    if (!Number.isFinite(variances[at])) {
      throw new SepalError(
        "invalid-input",
        `The values in ${describeColumn(features, at % features.cols)} are too large to square. Shrink them, as signedLog() does.`,
      );
    }
    cancelled ||= (means[at] - pivots[at]) ** 2 > FAR_PIVOT * variances[at];
  }
  if (!cancelled) return moments;
  return momentsAbout(
    data,
    pivots.map((pivot, at) => (Number.isNaN(pivot) ? pivot : means[at])),
  );
}

/** A column's sum of squared deviations, as its parts between the classes and within them. */
export function sumsOfSquares(
  { totals, means, remainders, variances }: Moments,
  cols: number,
  col: number,
): { between: number; within: number } {
  let total = 0;
  let centre = 0;
  let between = 0;
  let within = 0;
  for (let at = col; at < means.length; at += cols) {
    const deviation = means[at] - means[col] + (remainders[at] - remainders[col]) - centre;
    const share = totals[at] / (total + totals[at]);
    between += total * share * deviation * deviation;
    within += totals[at] * variances[at];
    centre += share * deviation;
    total += totals[at];
  }
  return { between, within };
}
