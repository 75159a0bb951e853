import type { BaselineOptions } from "../../baseline/baseline.js";
import type { State as BayesState } from "../../bayes/distributions.js";
import type { KNeighborsOptions, StoredRows } from "../../neighbors/nearest-rows.js";
import { runtime } from "../calls.js";
import type { CompiledModel, Fit, ModelCompiler } from "./compiler.js";

type Neighbors<Targets> = Fit<StoredRows & Targets, KNeighborsOptions>;

function baseline({
  state: { priors },
  options,
  classes,
  columns,
}: Fit<{ priors: Float64Array }, BaselineOptions>): CompiledModel {
  const { strategy, constant, seed } = options;
  if (strategy === "stratified") return { stages: [runtime.drawnClass(priors, seed, columns)] };
  const shared =
    constant === null ? [...priors] : classes.map((label) => Number(label === constant));
  return { stages: [runtime.constant(shared)] };
}

export const SIMPLE_MODELS: Readonly<Record<string, ModelCompiler>> = {
  baseline,
  baselineRegressor: ({ state }: Fit<{ constant: number }>) => ({
    stages: [runtime.constant([state.constant])],
  }),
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
