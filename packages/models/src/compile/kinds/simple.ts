import { type BaselineOptions, sharedProbabilities } from "../../baseline/baseline.js";
import type { State as BayesState } from "../../bayes/distributions.js";
import type { KNeighborsOptions, StoredRows } from "../../neighbors/nearest-rows.js";
import { runtime } from "../calls.js";
import type { CompiledModel, Fit, Flow, ModelCompiler } from "./compiler.js";

type Neighbors<Targets> = Fit<StoredRows & Targets, KNeighborsOptions>;

function constant(base: number[], { columns }: Flow): CompiledModel {
  const explain = runtime.explainedBy(
    runtime.constantContributions,
    { scale: "value", base },
    "value",
  );
  return { stages: [runtime.constant(base)], explained: () => ({ explain, columns }) };
}

function baseline(fit: Fit<{ priors: Float64Array }, BaselineOptions>, input: Flow): CompiledModel {
  const { strategy, seed } = fit.options;
  return strategy === "stratified"
    ? { stages: [runtime.drawnClass(fit.state.priors, seed, fit.columns)] }
    : constant([...sharedProbabilities(fit)], input);
}

export const SIMPLE_MODELS: Readonly<Record<string, ModelCompiler>> = {
  baseline,
  baselineRegressor: ({ state }: Fit<{ constant: number }>, input) =>
    constant([state.constant], input),
  gaussianNB: ({ state }: Fit<BayesState>, { columns }) => ({
    stages: [runtime.naiveBayes(state)],
    explained: () => ({
      explain: runtime.explainedBy(runtime.logDensities, state, "logit"),
      columns,
    }),
  }),
  kNeighbors: ({ state, options, classes }: Neighbors<{ labels: Int32Array }>) => ({
    stages: [runtime.neighborVotes(state.rows, options, state.labels, classes.length)],
  }),
  kNeighborsRegressor: ({ state, options }: Neighbors<{ targets: Float64Array }>) => ({
    stages: [runtime.neighborMean(state.rows, options, state.targets)],
  }),
};
