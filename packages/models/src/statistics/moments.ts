import { SepalError } from "@sepal/linalg";
import { describeColumn } from "../data/features.js";
import type { TransformerSet } from "../transform/transformer.js";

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

// Each class and column has four numbers side by side. In one plain array, V8 checks and finds them
// in two thirds of the time that four typed arrays take.
const FIELDS = 4;
const SUM = 1;
const SQUARES = 2;
const MISSING_WEIGHT = 3;

/** Rows in one call of `addRows`. V8 optimises a small function that is called often the soonest. */
const BLOCK_ROWS = 256;

function addRows(
  { features: { cols, data }, labels, weights }: TransformerSet,
  tallies: number[],
  classWeights: Float64Array,
  start: number,
  end: number,
): void {
  for (let row = start; row < end; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    const code = labels ? labels[row] : 0;
    classWeights[code] += weight;
    let at = code * cols * FIELDS;
    for (let cell = row * cols, last = cell + cols; cell < last; cell++, at = (at + FIELDS) | 0) {
      const value = data[cell];
      const deviation = value - tallies[at];
      if (!Number.isNaN(deviation)) {
        const weighted = weight * deviation;
        tallies[at | SUM] += weighted;
        tallies[at | SQUARES] += weighted * deviation;
      } else if (Number.isNaN(value)) tallies[at | MISSING_WEIGHT] += weight;
      else tallies[at] = value;
    }
  }
}

/** Sums are taken about pivots. One that is NaN becomes the first value that is met. */
function momentsAbout(data: TransformerSet, pivots: Float64Array): Moments {
  const { rows, cols } = data.features;
  const tallies: number[] = [];
  for (const pivot of pivots) tallies.push(pivot, 0, 0, 0);
  const classWeights = new Float64Array(pivots.length / cols);
  for (let start = 0; start < rows; start += BLOCK_ROWS) {
    addRows(data, tallies, classWeights, start, Math.min(rows, start + BLOCK_ROWS));
  }
  const [totals, means, remainders, variances] = [0, 0, 0, 0].map(
    () => new Float64Array(pivots.length),
  );
  for (let index = 0, at = 0; index < pivots.length; index++, at += FIELDS) {
    const pivot = tallies[at];
    pivots[index] = pivot;
    if (Number.isNaN(pivot)) continue;
    totals[index] = classWeights[Math.floor(index / cols)] - tallies[at | MISSING_WEIGHT];
    const shift = tallies[at | SUM] / totals[index];
    means[index] = pivot + shift;
    remainders[index] = shift - (means[index] - pivot);
    variances[index] = Math.max(0, tallies[at | SQUARES] / totals[index] - shift * shift);
  }
  return { totals, means, remainders, variances };
}

/**
 * Weighted means and variances, skipping missing values. Deviations from one of a column's own values keep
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
