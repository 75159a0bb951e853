import { message, SepalError, show } from "@sepal/linalg";
import { weightedQuantile } from "../statistics/quantile.js";
import { weightedMean } from "../statistics/weighted.js";
import { defineRegressor, type RegressionSet } from "../tasks/regressor.js";
import { PINBALL, POISSON, SQUARED } from "./boost.wasm.js";
import {
  BOOSTING_DETAILS,
  type BoostedTrees,
  boost,
  boostedTreesRule,
  explainScores,
  type GradientBoostingDetails,
  scoresOf,
} from "./boosted-trees.js";
import type { Objective } from "./objective.js";
import { type GradientBoostingRegressorOptions, REGRESSOR_OPTIONS } from "./options.js";
import { type Sample, typicalSize } from "./sample.js";

type Options = Required<GradientBoostingRegressorOptions>;

const KIND = "gradientBoostingRegressor";
const DIVERGING_RATE = 2;
const USE_SQUARED = { option: "loss", value: "squaredError" };

function checkCounts({ targets, features }: RegressionSet): void {
  const at = targets.findIndex((target) => target < 0);
  if (at < 0) return;
  const row = features.rowIds?.[at] ?? at;
  throw new SepalError(
    "invalid-input",
    message`The Poisson loss needs targets of 0 or more, and y has ${targets[at]} at row index ${row}. ${USE_SQUARED} for such targets.`,
    { option: "loss", value: targets[at], rows: [row] },
  );
}

function checkFinite(summary: number): void {
  if (!Number.isFinite(summary)) {
    throw new SepalError(
      "invalid-input",
      `${KIND}: the targets are so large that their sum overflows. Divide them by a constant.`,
    );
  }
}

function poissonLoss({ targets, weights }: Sample): Objective {
  const mean = weightedMean(targets, weights);
  checkFinite(mean);
  if (mean <= 0) {
    throw new SepalError(
      "invalid-input",
      message`The Poisson loss needs a target above 0, and all are 0. ${USE_SQUARED} for such targets.`,
      { option: "loss", value: "poisson" },
    );
  }
  const scale = typicalSize(targets);
  const baseline = Float64Array.of(Math.log(mean));
  return {
    loss: POISSON,
    classCount: 0,
    offset: 0,
    scale,
    start: [Math.log(mean / scale)],
    baseline,
  };
}

function objectiveFor(training: Sample, options: Options): Objective {
  if (options.loss === "poisson") return poissonLoss(training);
  const { targets, weights } = training;
  const quantile = options.loss === "squaredError" ? undefined : (options.quantile ?? 0.5);
  const offset = quantile
    ? weightedQuantile(targets, quantile, weights)
    : weightedMean(targets, weights);
  // About the median, since one outlier can carry the mean far from all other targets.
  const scale = typicalSize(targets, weightedQuantile(targets, 0.5));
  checkFinite(offset + scale);
  const loss = quantile ? PINBALL : SQUARED;
  return {
    loss,
    quantile,
    classCount: 0,
    offset,
    scale,
    start: [0],
    baseline: Float64Array.of(offset),
  };
}

/** `gradientBoosting` for a number: its mean, its median or another quantile. */
export const gradientBoostingRegressor = defineRegressor<
  GradientBoostingRegressorOptions,
  BoostedTrees,
  GradientBoostingDetails
>({
  kind: KIND,
  options: REGRESSOR_OPTIONS,
  check({ loss, quantile, learningRate }) {
    if (loss !== "poisson" && learningRate >= DIVERGING_RATE) {
      throw new SepalError(
        "invalid-option",
        message`${KIND}: ${{ option: "learningRate" }} must be below ${DIVERGING_RATE}, not ${learningRate}, or each tree overshoots by more than it corrects.`,
        { option: "learningRate", value: learningRate },
      );
    }
    if ((loss === "quantile") === (quantile !== null)) return;
    throw new SepalError(
      "invalid-option",
      message`${KIND}: ${{ option: "quantile" }} goes with the loss "quantile" and no other, but they are ${show(quantile)} and ${show(loss)}.`,
      { option: "quantile", value: quantile },
    );
  },
  accepts: { gaps: true, text: true, weights: true },
  *fit(data, options, warn) {
    if (options.loss === "poisson") checkCounts(data);
    const state = yield* boost(
      KIND,
      data,
      (sample) => objectiveFor(sample, options),
      options,
      warn,
    );
    // The absolute error is twice the pinball loss of the median.
    const factor = options.loss === "absoluteError" ? 2 : 1;
    return { ...state, validationLosses: state.validationLosses.map((loss) => factor * loss) };
  },
  predict({ state, options }, features) {
    const { data } = scoresOf(state, features);
    return options.loss === "poisson" ? data.map(Math.exp) : data;
  },
  explain: ({ state, options }, features) =>
    explainScores(state, features, options.loss === "poisson" ? "log" : "value"),
  saved: ({ columns }) => boostedTreesRule(columns.length, 1),
  details: BOOSTING_DETAILS,
});
