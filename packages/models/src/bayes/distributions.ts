// The distribution of each column within each class.
import { showList } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { describeColumn } from "../data/features.js";
import { type Moments, momentsOf, sumsOfSquares } from "../statistics/moments.js";
import { weightedMean } from "../statistics/weighted.js";
import type { ClassificationSet } from "../tasks/classifier.js";

/** A column that has no normal distribution, but a probability of true in each class. */
export interface BooleanColumn {
  readonly col: number;
  readonly probabilities: Float64Array;
}

/** Means and variances have a row for each class. */
export interface State {
  readonly priors: Float64Array;
  readonly means: Float64Array;
  readonly variances: Float64Array;
  readonly booleans?: readonly BooleanColumn[];
}

/** Keeps a density finite where smoothing is off and a class is constant. */
export const MIN_VARIANCE = 1e-200;
/** A class's share of true is shrunk towards the overall share, which counts as this many rows. */
const BOOLEAN_PRIOR_ROWS = 2;

/** `plain` has the moments without weights, which tell how many rows a share rests on. */
function booleanColumn(
  { means }: Moments,
  plain: Moments,
  cols: number,
  col: number,
): BooleanColumn {
  const inColumn = (values: Float64Array): Float64Array =>
    new Float64Array(values.length / cols).map((_, code) => values[code * cols + col]);
  const [counts, shares] = [plain.totals, plain.means].map(inColumn);
  const overall = weightedMean(shares, counts);
  const probabilities = inColumn(means).map(
    (share, code) =>
      share + ((overall - share) * BOOLEAN_PRIOR_ROWS) / (counts[code] + BOOLEAN_PRIOR_ROWS),
  );
  return { col, probabilities };
}

/** Smooths the variances in place, so that a class that is constant in a column is not certain of it. */
export function distributionsOf(
  data: ClassificationSet,
  moments: Moments,
  varSmoothing: number,
  warn: Warn,
): Omit<State, "priors"> {
  const { features, weights, classes, labels } = data;
  const { rows, cols, columns } = features;
  // As in scikit-learn, smoothing takes no account of weights.
  const plain = weights ? momentsOf({ features, classes, labels }) : moments;
  const overall = columns.map((_, col) => {
    const { between, within } = sumsOfSquares(plain, cols, col);
    return (between + within) / rows;
  });
  const largest = overall.reduce(
    (most, variance, col) => (columns[col].kind === "number" ? Math.max(most, variance) : most),
    0,
  );
  const drowned: number[] = [];
  const booleans: BooleanColumn[] = [];
  const { means, variances } = moments;
  columns.forEach(({ kind, origin }, col) => {
    const smoothing = varSmoothing * (kind === "number" ? largest : overall[col]);
    for (let at = col; at < variances.length; at += cols) {
      variances[at] = Math.max(variances[at] + smoothing, MIN_VARIANCE);
    }
    // A column that a step derived, such as a rare class's target mean, is narrow on purpose.
    if (kind === "number" && !origin && overall[col] > 0 && overall[col] < smoothing)
      drowned.push(col);
    if (kind === "boolean") booleans.push(booleanColumn(moments, plain, cols, col));
  });
  if (drowned.length > 0) {
    warn(
      `gaussianNB can hardly use ${showList(drowned, (col) => describeColumn(features, col))}, as another column is far wider. Put standardScaler() before it in a pipeline.`,
    );
  }
  return booleans.length > 0 ? { means, variances, booleans } : { means, variances };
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
export function densities({ means, variances, booleans = [] }: State, cols: number): Densities {
  const peaks = new Float64Array(means.length);
  const steepness = peaks.slice();
  const modes = means.slice();
  for (let col = 0; col < cols; col++) {
    let differs = false;
    for (let at = col; at < means.length; at += cols) {
      differs ||= means[at] !== means[col] || variances[at] !== variances[col];
    }
    for (let at = col; differs && at < means.length; at += cols) {
      peaks[at] = -Math.log(variances[at]) / 2;
      steepness[at] = Math.sqrt(0.5 / variances[at]);
    }
  }
  for (const { col, probabilities } of booleans) {
    if (steepness[col] === 0) continue;
    for (let code = 0, at = col; at < means.length; code++, at += cols) {
      const rarer = Math.max(
        Math.min(probabilities[code], 1 - probabilities[code]),
        Number.EPSILON,
      );
      modes[at] = Number(probabilities[code] > 0.5);
      peaks[at] = Math.log1p(-rarer);
      steepness[at] = Math.sqrt(Math.log((1 - rarer) / rarer));
    }
  }
  return { peaks, modes, steepness };
}
