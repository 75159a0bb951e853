import { type Architecture, softmaxOutput } from "../../dense/network.js";
import type { LinearState } from "../../linear/linear-model.js";
import { architectureOf as logisticArchitecture } from "../../linear/logistic-regression.js";
import { architectureOf as mlpArchitecture } from "../../neural/mlp.js";
import type { MLPOptions, MLPRegressorOptions } from "../../neural/mlp-options.js";
import { architectureOf as mlpRegressorArchitecture } from "../../neural/mlp-regressor.js";
import {
  STEP,
  architectureOf as tabularArchitecture,
  type Weights,
} from "../../tabular/fitted-network.js";
import type { TabularOptions } from "../../tabular/options.js";
import type { FittedRegressor } from "../../tabular/tabular-network-regressor.js";
import { runtime } from "../calls.js";
import type { AnyStage } from "../runtime/index.js";
import type { CompiledModel, Fit, Flow, ModelCompiler } from "./compiler.js";

type Trained = Pick<LinearState, "parameters">;

/** What follows the last layer, as in `dense/predict.ts`. */
function outputStages({ sizes, output }: Architecture): AnyStage[] {
  if (output === "identity") return [];
  if (output === "exponential") return [runtime.exponential];
  if (output === "softmax") return [runtime.softmax];
  return sizes.at(-1) === 1 ? [runtime.againstFirstClass] : [runtime.logSigmoids, runtime.softmax];
}

function network(
  architecture: Architecture,
  parameters: Float64Array,
  inUnits = (values: Float64Array): Float64Array => values,
): AnyStage[] {
  const { sizes, activation } = architecture;
  const stages: AnyStage[] = [];
  for (let index = 1, start = 0; index < sizes.length; index++) {
    if (index > 1 && activation !== "identity")
      stages.push(runtime[activation === "sigmoid" ? "logistic" : activation]);
    const end = start + sizes[index] * (sizes[index - 1] + 1);
    stages.push(runtime.layer(inUnits(parameters.subarray(start, end))));
    start = end;
  }
  return [...stages, ...outputStages(architecture)];
}

function linear(
  { state: { parameters, means } }: Fit<LinearState>,
  { columns }: Flow,
): CompiledModel {
  const explain = runtime.explainedBy(runtime.linearContributions, { parameters, means }, "value");
  return { stages: [runtime.layer(parameters)], explained: () => ({ explain, columns }) };
}

function logistic(
  { state: { parameters, means }, classes }: Fit<LinearState>,
  { columns }: Flow,
): CompiledModel {
  const explain = runtime.explainedBy(runtime.logitContributions, { parameters, means }, "logit");
  return {
    stages: network(logisticArchitecture(columns.length, classes.length), parameters),
    explained: () => ({ explain, columns }),
  };
}

function tabular(
  { state, options }: Fit<Weights, TabularOptions>,
  head: ReturnType<typeof softmaxOutput>,
): AnyStage[] {
  const inUnits = (steps: Float64Array): Float64Array => runtime.multiples(STEP, steps);
  return [
    runtime.embedded(
      state.embeddings.map(({ knots, points }) => ({ knots, points: inUnits(points) })),
    ),
    ...network(tabularArchitecture(state, options, head), state.parameters, inUnits),
  ];
}

function tabularRegressor(fit: Fit<FittedRegressor, TabularOptions>): CompiledModel {
  const { centre, unit, low, high } = fit.state.target;
  const stages = tabular(fit, { units: 1, output: "identity" });
  return { stages: [...stages, runtime.affine(unit, centre), runtime.clamped(low, high)] };
}

export const DENSE_MODELS: Readonly<Record<string, ModelCompiler>> = {
  elasticNet: linear,
  linearRegression: linear,
  logisticRegression: logistic,
  mlp: ({ state, options, columns, classes }: Fit<Trained, MLPOptions>) => ({
    stages: network(mlpArchitecture(options, columns.length, classes.length), state.parameters),
  }),
  mlpRegressor: ({ state, options, columns }: Fit<Trained, MLPRegressorOptions>) => ({
    stages: network(mlpRegressorArchitecture(options, columns.length), state.parameters),
  }),
  ridge: linear,
  tabularNetwork: (fit: Fit<Weights, TabularOptions>) => ({
    stages: tabular(fit, softmaxOutput(fit.classes.length)),
  }),
  tabularNetworkRegressor: tabularRegressor,
};
