// Metrics of numbers: how far the predictions are from the truth.
import { Matrix } from "@sepal/linalg";
import { checkOptionNames, resolveOptions, rules } from "@sepal/linalg/options";
import type { Warn } from "@sepal/models/contract";
import { encodeNumbers, TASKS, weightedMean } from "@sepal/models/internal";
import { checkOnePerLabel } from "../split/splitter.js";
import type { ScoreOptions } from "./class-outcome.js";
import { callable, type Metric } from "./metric.js";
import type { Outcome } from "./outcome.js";
import { checkNotEmpty, weightsFor } from "./outcome.js";

type WeightOption = Pick<ScoreOptions, "sampleWeight">;

export type NumericMetric = Metric<ArrayLike<number>, number, WeightOption>;

export interface PinballOptions {
  /**
   * The quantile that the predictions aim at.
   * @default 0.5
   */
  readonly alpha?: number;
}

/** Checks true and predicted numbers. */
export function outcomeOfNumbers(
  yTrue: ArrayLike<unknown>,
  yPred: ArrayLike<unknown>,
  options: WeightOption = {},
): Outcome {
  checkOptionNames("A metric", options, ["sampleWeight"]);
  const truth = encodeNumbers(yTrue, "yTrue");
  checkNotEmpty(truth);
  const predicted = encodeNumbers(yPred, "yPred");
  checkOnePerLabel(predicted, "yPred", truth.length);
  const weights = weightsFor(truth, options.sampleWeight);
  const outputs = new Matrix(truth.length, 1, predicted);
  return { task: TASKS.regression, truth, predicted, outputs, weights };
}

function numericMetric(
  name: string,
  higherIsBetter: boolean,
  score: (outcome: Outcome, warn: Warn) => number,
): NumericMetric {
  return callable({ name, higherIsBetter }, { needs: "numbers", score }, outcomeOfNumbers);
}

/** The weighted mean of a loss, from each row's error (truth less prediction) and truth. */
function meanLoss(
  { truth, predicted, weights }: Outcome,
  loss: (error: number, truth: number) => number,
): number {
  let sum = 0;
  let total = 0;
  for (let row = 0; row < truth.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    sum += weight * loss(truth[row] - predicted[row], truth[row]);
    total += weight;
  }
  return sum / total;
}

function meanSquaredError(outcome: Outcome): number {
  return meanLoss(outcome, (error) => error * error);
}

/** The root mean squared error, in the target's own unit. Lower is better. */
export function rmse(options: Record<string, never> = {}): NumericMetric {
  checkOptionNames("rmse", options, []);
  return numericMetric("rmse", false, (outcome) => Math.sqrt(meanSquaredError(outcome)));
}

/** The mean absolute error, in the target's own unit. Lower is better. */
export function mae(options: Record<string, never> = {}): NumericMetric {
  checkOptionNames("mae", options, []);
  return numericMetric("mae", false, (outcome) => meanLoss(outcome, Math.abs));
}

/** The share of the target's variance that is explained: 1 is perfect, and 0 is its mean's score. */
export function r2(options: Record<string, never> = {}): NumericMetric {
  checkOptionNames("r2", options, []);
  return numericMetric("r2", true, (outcome, warn) => {
    const centre = weightedMean(outcome.truth as Float64Array, outcome.weights);
    const variance = meanLoss(outcome, (_, truth) => (truth - centre) ** 2);
    if (variance > 0) return 1 - meanSquaredError(outcome) / variance;
    warn("r2 is undefined where the true values are all the same.");
    return Number.NaN;
  });
}

/** The mean of each error as a fraction of its true value, so 0.1 is 10%. Lower is better. */
export function mape(options: Record<string, never> = {}): NumericMetric {
  checkOptionNames("mape", options, []);
  return numericMetric("mape", false, (outcome, warn) => {
    const score = meanLoss(outcome, (error, truth) => (error === 0 ? 0 : Math.abs(error / truth)));
    if (Number.isFinite(score)) return score;
    warn("mape is undefined where a true value is 0. Use mae.");
    return Number.NaN;
  });
}

/** The loss that a quantile minimises: errors above and below it weigh `alpha` and `1 - alpha`. */
export function pinballLoss(options?: PinballOptions): NumericMetric {
  const { alpha } = resolveOptions<PinballOptions>(
    "pinballLoss",
    { alpha: [rules.between(0, 1), 0.5] },
    options,
  );
  return numericMetric("pinballLoss", false, (outcome) =>
    meanLoss(outcome, (error) => Math.max(alpha * error, (alpha - 1) * error)),
  );
}
