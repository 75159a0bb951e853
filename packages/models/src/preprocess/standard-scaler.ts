import { rules } from "@sepal/linalg/options";
import { withValues } from "../data/features.js";
import { momentsOf } from "../statistics/moments.js";
import { defineTransformer } from "../transform/transformer.js";
import { rescaleTable } from "./cells.js";
import { deviationOf } from "./rescale.js";
import { usesEach } from "./uses.js";

export interface StandardScalerOptions {
  /**
   * Whether to subtract each column's mean.
   * @default true
   */
  readonly withMean?: boolean;
  /**
   * Whether to divide by each column's standard deviation.
   * @default true
   */
  readonly withStd?: boolean;
}

export interface StandardScalerDetails {
  /** What is subtracted from each column. */
  readonly means: number[];
  /** What each column is then divided by. It is 1 for a constant column. */
  readonly scales: number[];
}

interface State {
  readonly means: Float64Array;
  readonly scales: Float64Array;
}

/** Gives each column a mean of 0 and a standard deviation of 1. Missing values stay missing. */
export const standardScaler = defineTransformer<
  StandardScalerOptions,
  State,
  StandardScalerDetails
>({
  kind: "standardScaler",
  options: { withMean: [rules.flag(), true], withStd: [rules.flag(), true] },
  accepts: { gaps: true, weights: true },
  fit({ features, weights }, { withMean, withStd }) {
    const moments = momentsOf({ features, weights });
    const scales = moments.means.map((_, col) => (withStd ? deviationOf(moments, col) : 1));
    return { means: withMean ? moments.means : moments.means.fill(0), scales };
  },
  transform: ({ state }, features) =>
    withValues(features, rescaleTable(features, state.means, state.scales)),
  uses: usesEach,
  saved: ({ columns }) =>
    rules.fields({
      means: rules.floats(columns.length),
      scales: rules.floats(columns.length, (scale) => scale > 0 && Number.isFinite(scale)),
    }),
  details: { means: ({ state }) => [...state.means], scales: ({ state }) => [...state.scales] },
});
