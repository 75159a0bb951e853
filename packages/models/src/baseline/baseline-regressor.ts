import { SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { weightedQuantile } from "../statistics/quantile.js";
import { weightedMean } from "../statistics/weighted.js";
import { constantContributions } from "../tasks/attribution.js";
import { defineRegressor } from "../tasks/regressor.js";

export interface BaselineRegressorOptions {
  /**
   * What it always answers: the training target's mean, median or `quantile`, or `constant`.
   * @default "mean"
   */
  readonly strategy?: "mean" | "median" | "quantile" | "constant";
  /**
   * For the strategy "quantile", the share of the rows that lie below the answer.
   * @default null
   */
  readonly quantile?: number | null;
  /**
   * The answer of the strategy "constant".
   * @default null
   */
  readonly constant?: number | null;
}

export interface BaselineRegressorDetails {
  /** Its answer for every row. */
  readonly constant: number;
}

/** Learns nothing from the columns: the error that a real model has to beat. */
export const baselineRegressor = defineRegressor<
  BaselineRegressorOptions,
  BaselineRegressorDetails,
  BaselineRegressorDetails
>({
  kind: "baselineRegressor",
  options: {
    strategy: [rules.oneOf("mean", "median", "quantile", "constant"), "mean"],
    quantile: [rules.orNull(rules.between(0, 1)), null],
    constant: [rules.orNull(rules.finite()), null],
  },
  check(options) {
    for (const option of ["quantile", "constant"] as const) {
      const { strategy, [option]: value } = options;
      if ((strategy === option) === (value !== null)) continue;
      throw new SepalError(
        "invalid-option",
        `baselineRegressor: strategy "${option}" and the option ${option} go together, but they are ${show(strategy)} and ${show(value)}.`,
        { option, value },
      );
    }
  },
  accepts: { gaps: true, text: true, weights: true },
  fit({ targets, weights }, { strategy, quantile, constant }) {
    if (strategy === "mean") return { constant: weightedMean(targets, weights) };
    return { constant: constant ?? weightedQuantile(targets, quantile ?? 0.5, weights) };
  },
  predict: ({ state }, { rows }) => new Float64Array(rows).fill(state.constant),
  explain: ({ state }, features) =>
    constantContributions({ scale: "value", base: [state.constant] }, features),
  saved: () => rules.fields({ constant: rules.finite() }),
  details: { constant: ({ state }) => state.constant },
});
