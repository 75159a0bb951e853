import { sortedValues } from "@sepal/linalg";
import { type OptionRules, rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import { sortedQuantile } from "@sepal/models/internal";
import type { Scores } from "./class-outcome.js";
import { type CurveOptions, readCurveInput } from "./curve-input.js";
import { checkProbabilities } from "./losses.js";

export interface CalibrationOptions extends CurveOptions {
  /**
   * The number of bins.
   * @default 5
   */
  readonly nBins?: number;
  /**
   * Bins of equal width, or with equally many rows.
   * @default "uniform"
   */
  readonly strategy?: "uniform" | "quantile";
}

/** A point for each bin that has rows. For a calibrated model the first two are about equal. */
export interface CalibrationCurve {
  readonly meanProbability: Float64Array;
  readonly positiveShare: Float64Array;
  /** The rows in the bin, or their weight. */
  readonly counts: Float64Array;
}

const MAX_BINS = 10_000;

/** How many of the rising `edges` lie below the value, by bisection without a branch. */
function binOf(value: number, edges: readonly number[]): number {
  let low = 0;
  for (let bins = edges.length + 1; bins > 1; bins -= bins >>> 1) {
    low += Number(edges[low + (bins >>> 1) - 1] < value) * (bins >>> 1);
  }
  return low;
}

const CALIBRATION_RULES: OptionRules<Pick<CalibrationOptions, "nBins" | "strategy">> = {
  nBins: [rules.integer(1, MAX_BINS), 5],
  strategy: [rules.oneOf("uniform", "quantile"), "uniform"],
};

/** For bins of predicted probability, how often the rows in each really are positive. */
export function calibrationCurve(
  yTrue: ArrayLike<Label>,
  probabilities: Scores,
  options: CalibrationOptions = {},
): CalibrationCurve {
  const { outcome, code, own } = readCurveInput(
    "calibrationCurve",
    CALIBRATION_RULES,
    yTrue,
    probabilities,
    options,
  );
  checkProbabilities("calibrationCurve", outcome);
  const { truth, weights } = outcome;
  const predicted = outcome.outputs.column(code);
  const shares = Array.from({ length: own.nBins - 1 }, (_, edge) => (edge + 1) * (1 / own.nBins));
  const sorted = own.strategy === "quantile" && sortedValues(predicted);
  // Through a percentage, as scikit-learn goes: its rounding decides the bin of a value on an edge.
  const edges = sorted
    ? shares.map((share) => sortedQuantile(sorted, (share * 100) / 100))
    : shares;

  const [counts, totals, positives] = [0, 1, 2].map(() => new Float64Array(own.nBins));
  for (let row = 0; row < truth.length; row++) {
    const bin = binOf(predicted[row], edges);
    const weight = weights ? weights[row] : 1;
    counts[bin] += weight;
    totals[bin] += weight * predicted[row];
    positives[bin] += weight * Number(truth[row] === code);
  }
  const inUse = (_: number, bin: number): boolean => counts[bin] > 0;
  return {
    meanProbability: totals.map((total, bin) => total / counts[bin]).filter(inUse),
    positiveShare: positives.map((total, bin) => total / counts[bin]).filter(inUse),
    counts: counts.filter(inUse),
  };
}
