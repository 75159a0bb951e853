import { eachBlock } from "../data/passes.js";
import { kernel, MISSING, PAIR_CELLS, SQUARES, SUM } from "../data/passes.wasm.js";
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
function momentsAbout(
  { features, labels, weights }: TransformerSet,
  pivots: Float64Array,
): Moments {
  const { cols } = features;
  const { length } = pivots;
  const classCells = Math.ceil(cols / 2) * PAIR_CELLS;
  const [totals, means, remainders, variances] = [0, 0, 0, 0].map(() => new Float64Array(length));
  kernel.run((workspace) => {
    const sums = workspace.allocateZeros((8 * classCells * length) / cols);
    const classWeights = workspace.allocateZeros((8 * length) / cols);
    const labelsAt = labels ? workspace.put(labels) : 0;
    const weightsAt = weights ? workspace.put(weights) : 0;
    const placeOf = (index: number): number => {
      const col = index % cols;
      return sums / 8 + ((index - col) / cols) * classCells + (col >> 1) * PAIR_CELLS + (col & 1);
    };
    for (let index = 0; index < length; index++) workspace.f64[placeOf(index)] = pivots[index];
    eachBlock(workspace, features, (block, rows, start) =>
      workspace.exports.addMoments(
        block,
        rows,
        cols,
        features.mayHaveMissing,
        labelsAt && labelsAt + 4 * start,
        weightsAt && weightsAt + 8 * start,
        classWeights,
        sums,
      ),
    );
    const { f64 } = workspace;
    for (let index = 0; index < length; index++) {
      const at = placeOf(index);
      const pivot = f64[at];
      pivots[index] = pivot;
      if (Number.isNaN(pivot)) continue;
      totals[index] = f64[classWeights / 8 + Math.floor(index / cols)] - f64[at + MISSING];
      const shift = f64[at + SUM] / totals[index];
      means[index] = pivot + shift;
      remainders[index] = shift - (means[index] - pivot);
      variances[index] = Math.max(0, f64[at + SQUARES] / totals[index] - shift * shift);
    }
  });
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
