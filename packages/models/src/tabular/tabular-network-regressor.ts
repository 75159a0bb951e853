import { SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { weightedRows } from "../data/hold-out.js";
import { gather } from "../data/rows.js";
import { networkValues } from "../dense/predict.js";
import { weightedDeviation, weightedMean, withMeanOfOne } from "../statistics/weighted.js";
import { defineRegressor, type RegressionSet } from "../tasks/regressor.js";
import {
  architectureOf,
  embedded,
  type FittedNetwork,
  networkRule,
  TABULAR_DETAILS,
  type TabularDetails,
  weightsOf,
} from "./fitted-network.js";
import { TABULAR_OPTIONS, type TabularOptions } from "./options.js";
import { trainTabular } from "./train.js";

const HEAD = { units: 1, output: "identity" } as const;

/** The network learns `(target - centre) / unit`. Predictions stay from `low` to `high`. */
interface TargetScale {
  readonly centre: number;
  readonly unit: number;
  readonly low: number;
  readonly high: number;
}

export interface FittedRegressor extends FittedNetwork {
  readonly target: TargetScale;
}

function scaleOf(data: RegressionSet): TargetScale {
  const rows = weightedRows(data);
  const values = gather(data.targets, rows);
  const weights = data.weights && withMeanOfOne(gather(data.weights, rows));
  const centre = weightedMean(values, weights);
  const unit = weightedDeviation(values, centre, weights);
  if (!Number.isFinite(centre + unit)) {
    throw new SepalError(
      "invalid-input",
      "The values of y are too large to add up. Give them in a larger unit.",
    );
  }
  const low = values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value));
  return { centre, unit, low, high };
}

function clipped(value: number, { low, high }: TargetScale): number {
  return Math.max(low, Math.min(high, value));
}

/** `tabularNetwork` for a number, of any scale and offset. It predicts within the range that it saw. */
export const tabularNetworkRegressor = defineRegressor<
  TabularOptions,
  FittedRegressor,
  TabularDetails
>({
  kind: "tabularNetworkRegressor",
  options: TABULAR_OPTIONS,
  accepts: { weights: true },

  *fit(data, options) {
    const target = scaleOf(data);
    const targetsOf = ({ targets }: RegressionSet): Float64Array =>
      targets.map((value) => (clipped(value, target) - target.centre) / (target.unit || 1));
    const problem = {
      kind: "tabularNetworkRegressor",
      output: HEAD.output,
      biases: [0],
      targetsOf,
    };
    return { ...(yield* trainTabular(problem, data, options)), target };
  },

  predict: ({ options, state }, features) =>
    networkValues(
      architectureOf(state, options, HEAD),
      weightsOf(state).parameters,
      embedded(state, features),
    ).map((sum) => clipped(state.target.centre + state.target.unit * sum, state.target)),

  saved: ({ options, columns }) =>
    networkRule(columns.length, options, HEAD, {
      target: rules.fields({
        centre: rules.finite(),
        unit: rules.nonNegative(),
        low: rules.finite(),
        high: rules.finite(),
      }),
    }),
  details: TABULAR_DETAILS,
});
