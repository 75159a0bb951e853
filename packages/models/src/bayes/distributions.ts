// The distribution of each column within each class.
import { type Moments, momentsOf, sumsOfSquares } from "../statistics/moments.js";
import type { ClassificationSet } from "../tasks/classifier.js";

/** Means and variances have a row for each class. */
export interface State {
  readonly priors: Float64Array;
  readonly means: Float64Array;
  readonly variances: Float64Array;
  /** The columns whose mean is the probability of true, and which have no normal distribution. */
  readonly booleans?: readonly number[];
}

/** Keeps a density finite where smoothing is off and a class is constant. */
export const MIN_VARIANCE = 1e-200;
/** A class's share of true is shrunk towards the overall share, which counts as this many rows. */
const BOOLEAN_PRIOR_ROWS = 2;

/** Keeps a class that is constant in a column from being certain of it. */
export function smooth(data: ClassificationSet, byClass: Moments, varSmoothing: number): void {
  const { features, weights, classes, labels } = data;
  const { rows, cols, columns } = features;
  const { means, variances } = byClass;
  // As in scikit-learn, smoothing takes no account of weights.
  const plain = weights ? momentsOf({ features, classes, labels }) : byClass;
  const overall = columns.map((_, col) => {
    const { between, within } = sumsOfSquares(plain, cols, col);
    return (between + within) / rows;
  });
  const largest = overall.reduce(
    (most, variance, col) => (columns[col].kind === "number" ? Math.max(most, variance) : most),
    0,
  );
  for (const [col, { kind }] of columns.entries()) {
    let trueRows = 0;
    for (let at = col; at < means.length; at += cols)
      trueRows += plain.totals[at] * plain.means[at];
    for (let at = col; at < means.length; at += cols) {
      if (kind === "boolean") {
        const trust = plain.totals[at] / (plain.totals[at] + BOOLEAN_PRIOR_ROWS);
        means[at] += (1 - trust) * (trueRows / rows - means[at]);
        variances[at] = means[at] * (1 - means[at]);
      } else variances[at] += varSmoothing * (kind === "date" ? overall[col] : largest);
      variances[at] = Math.max(variances[at], MIN_VARIANCE);
    }
  }
}

/** Each array has a row for each class. */
interface Densities {
  readonly peaks: Float64Array;
  readonly modes: Float64Array;
  readonly steepness: Float64Array;
}

/**
 * The log density at x is `peak - ((x - mode) * steepness) ** 2`, less a constant. That can give a
 * boolean's two probabilities too. A column that is alike in all classes gets 0: it says nothing,
 * and its terms could swamp the others.
 */
export function densities({ means, variances, booleans }: State, cols: number): Densities {
  const peaks = new Float64Array(means.length);
  const steepness = peaks.slice();
  const modes = means.slice();
  const isBoolean = new Set(booleans);
  for (let col = 0; col < cols; col++) {
    let differs = false;
    for (let at = col; at < means.length; at += cols) {
      differs ||= means[at] !== means[col] || variances[at] !== variances[col];
    }
    for (let at = col; differs && at < means.length; at += cols) {
      if (isBoolean.has(col)) {
        const rarer = Math.max(Math.min(means[at], 1 - means[at]), Number.EPSILON);
        modes[at] = Number(means[at] > 0.5);
        peaks[at] = Math.log1p(-rarer);
        steepness[at] = Math.sqrt(Math.log((1 - rarer) / rarer));
      } else {
        peaks[at] = -Math.log(variances[at]) / 2;
        steepness[at] = Math.sqrt(0.5 / variances[at]);
      }
    }
  }
  return { peaks, modes, steepness };
}
