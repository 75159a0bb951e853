import { addMoments } from "#passes";
import { MISSING, SQUARES, SUM } from "../data/passes/passes.wasm.js";
import { pivotAt } from "../data/passes/plain.js";
import type { TransformerSet } from "../transform/transformer.js";
import { checkSquares } from "./check-squares.js";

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
function momentsAbout(data: TransformerSet, pivots: Float64Array): Moments {
  const { cols } = data.features;
  const { length } = pivots;
  const placeOf = (index: number): number => pivotAt(Math.floor(index / cols), index % cols, cols);
  const sums = new Float64Array(placeOf(length));
  for (let index = 0; index < length; index++) sums[placeOf(index)] = pivots[index];
  const classWeights = new Float64Array(length / cols);
  addMoments(data, sums, classWeights);
  const [totals, means, remainders, variances] = [0, 0, 0, 0].map(() => new Float64Array(length));
  for (let index = 0; index < length; index++) {
    const at = placeOf(index);
    const pivot = sums[at];
    pivots[index] = pivot;
    if (Number.isNaN(pivot)) continue;
    totals[index] = classWeights[Math.floor(index / cols)] - sums[at + MISSING];
    const shift = sums[at + SUM] / totals[index];
    means[index] = pivot + shift;
    remainders[index] = shift - (means[index] - pivot);
    variances[index] = Math.max(0, sums[at + SQUARES] / totals[index] - shift * shift);
  }
  return { totals, means, remainders, variances };
}

/**
 * Weighted means and variances, skipping missing values. Deviations from one of a column's own values keep
 * the digits that a large offset would cancel, and give a constant column a variance of exactly 0.
 * One pass does, unless that value proves to be an outlier.
 */
export function momentsOf(data: TransformerSet, check = checkSquares): Moments {
  const { features, classes } = data;
  const pivots = new Float64Array((classes?.length ?? 1) * features.cols).fill(Number.NaN);
  const moments = momentsAbout(data, pivots);
  const { means, variances } = moments;
  check(features, variances);
  const cancelled = pivots.some(
    (pivot, at) => (means[at] - pivot) ** 2 > FAR_PIVOT * variances[at],
  );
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
