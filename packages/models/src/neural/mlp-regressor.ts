import { SepalError } from "@sepal/linalg";
import { weightedRows } from "../data/hold-out.js";
import { gather } from "../data/rows.js";
import { toLayers } from "../dense/layers.js";
import type { Architecture } from "../dense/network.js";
import { networkValues } from "../dense/predict.js";
import { weightedDeviation, weightedMean } from "../statistics/weighted.js";
import { defineRegressor, type RegressionSet } from "../tasks/regressor.js";
import type { Training } from "./descent.js";
import {
  checkNetworkOptions,
  MLP_REGRESSOR_OPTIONS,
  type MLPRegressorOptions,
} from "./mlp-options.js";
import { type MLPDetails, TRAINING_DETAILS, trainingRule } from "./network-model.js";
import { type NetworkProblem, trainNetwork } from "./train.js";

/**
 * Start weights, rates and `tol` all suit targets near 1. So the network learns
 * `(target - centre) / unit`, and its last layer is afterwards restated in the target's own terms.
 */
interface TargetScale {
  readonly centre: number;
  /** 0 for a constant target. */
  readonly unit: number;
  readonly lossOfGuessing: number;
  /** The last layer's sum for the target is `factor` times that for the scaled one, plus `shift`. */
  readonly factor: number;
  readonly shift: number;
}

export function architectureOf(
  { hiddenLayerSizes, activation, loss }: Required<MLPRegressorOptions>,
  cols: number,
): Architecture {
  return {
    sizes: [cols, ...hiddenLayerSizes, 1],
    activation,
    output: loss === "poisson" ? "exponential" : "identity",
  };
}

function standardScale(values: Float64Array, weights?: Float64Array): TargetScale {
  const centre = weightedMean(values, weights);
  const unit = weightedDeviation(values, centre, weights);
  return { centre, unit, lossOfGuessing: 0.5, factor: unit, shift: centre };
}

function poissonScale(values: Float64Array, weights?: Float64Array): TargetScale {
  const unit = weightedMean(values, weights);
  const losses = values.map((value) => value && (value / unit) * Math.log(value / unit));
  return {
    centre: 0,
    unit,
    lossOfGuessing: weightedMean(losses, weights),
    factor: 1,
    shift: Math.log(unit),
  };
}

function scaleOf(data: RegressionSet, loss: MLPRegressorOptions["loss"]): TargetScale {
  const rows = weightedRows(data);
  const [values, weights] = [
    gather(data.targets, rows),
    data.weights && gather(data.weights, rows),
  ];
  const negative = loss === "poisson" ? values.findIndex((value) => value < 0) : -1;
  if (negative >= 0) {
    const row = data.features.rowIds?.[rows[negative]] ?? rows[negative];
    throw new SepalError(
      "invalid-input",
      `mlpRegressor: loss "poisson" needs targets of 0 or more, but y has ${values[negative]} at row index ${row}. Use loss "squaredError".`,
      { rows: [row], value: values[negative] },
    );
  }
  const scale = loss === "poisson" ? poissonScale(values, weights) : standardScale(values, weights);
  if (Number.isFinite(scale.shift + scale.unit)) return scale;
  throw new SepalError(
    "invalid-input",
    scale.unit === 0
      ? 'mlpRegressor: loss "poisson" needs a target above 0, but all are 0.'
      : "The values of y are too large to add up. Give them in a larger unit.",
  );
}

/** Makes the last layer's sum `factor` times what it was, plus `shift`. */
function restate(
  parameters: Float64Array,
  { sizes }: Architecture,
  factor: number,
  shift: number,
): void {
  const last = parameters.subarray(-sizes[sizes.length - 2] - 1);
  for (let at = 0; at < last.length; at++) last[at] *= factor;
  last[last.length - 1] += shift;
}

function problemOf(
  data: RegressionSet,
  architecture: Architecture,
  { centre, unit, lossOfGuessing, factor, shift }: TargetScale,
): NetworkProblem<RegressionSet> {
  const targetsOf = ({ targets }: RegressionSet): Float64Array =>
    targets.map((value) => (value - centre) / (unit || 1));
  const scaled = targetsOf(data);
  const toValue = architecture.output === "exponential" ? Math.exp : Number;
  return {
    kind: "mlpRegressor",
    architecture,
    lossOfGuessing,
    targetsOf,
    adaptStart: (parameters) =>
      restate(parameters, architecture, 1 / (factor || 1), -shift / (factor || 1)),
    *score(batches, heldOut) {
      const spread = standardScale(
        gather(scaled, heldOut),
        data.weights && gather(data.weights, heldOut),
      ).unit;
      const error = yield* batches.meanOf(heldOut, 1, ({ data: sums }, rows) =>
        sums.map((sum, i) => (toValue(sum) - scaled[rows[i]]) ** 2),
      );
      return 1 - error / (spread ** 2 || 1);
    },
  };
}

/** A multi-layer perceptron that predicts a number, of any scale and offset. */
export const mlpRegressor = defineRegressor<MLPRegressorOptions, Training, MLPDetails>({
  kind: "mlpRegressor",
  options: MLP_REGRESSOR_OPTIONS,
  accepts: { weights: true },
  check: (options) => checkNetworkOptions("mlpRegressor", options),

  *fit(data, options, warn) {
    const architecture = architectureOf(options, data.features.cols);
    const scale = scaleOf(data, options.loss);
    const training = yield* trainNetwork(problemOf(data, architecture, scale), data, options, warn);
    restate(training.parameters, architecture, scale.factor, scale.shift);
    return training;
  },

  predict: ({ options, state }, features) =>
    networkValues(architectureOf(options, features.cols), state.parameters, features),
  saved: ({ options, columns }) => trainingRule(architectureOf(options, columns.length)),

  details: {
    layers: ({ options, state, columns }) =>
      toLayers(architectureOf(options, columns.length).sizes, state.parameters),
    ...TRAINING_DETAILS,
  },
});
