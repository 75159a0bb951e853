// The candidates that the automatic model tries: a fixed list, the most promising first.
import {
  autoPrepare,
  baseline,
  baselineRegressor,
  type Estimator,
  extraTrees,
  extraTreesRegressor,
  gradientBoosting,
  gradientBoostingRegressor,
  kNeighbors,
  kNeighborsRegressor,
  logisticRegression,
  mlp,
  mlpRegressor,
  ridge,
  type TaskName,
  type Transformer,
} from "@sepal/models";
import type { TrainingSet } from "@sepal/models/contract";
import type { AutoOptions, Effort } from "./options.js";

export interface Candidate {
  readonly name: string;
  /** Candidates with the same preparation are neighbours, so that each fold is prepared once. */
  readonly preparation: Transformer;
  readonly estimator: Estimator;
}

const FAMILIES = {
  classification: {
    baseline,
    boosting: gradientBoosting,
    trees: extraTrees,
    network: mlp,
    neighbours: kNeighbors,
    linear: (penalty: number) => logisticRegression({ C: 1 / penalty }),
  },
  regression: {
    baseline: baselineRegressor,
    boosting: gradientBoostingRegressor,
    trees: extraTreesRegressor,
    network: mlpRegressor,
    neighbours: kNeighborsRegressor,
    linear: (penalty: number) => ridge({ alpha: penalty }),
  },
} satisfies Record<TaskName, object>;

const RATES: Record<Effort, number> = { quick: 0.1, standard: 0.05, best: 0.03 };

export function portfolioFor(
  data: TrainingSet,
  { effort, seed, mayStoreRows }: Required<AutoOptions>,
): Candidate[] {
  const family = FAMILIES[data.task.name];
  const [native, numeric, scaled] = [
    autoPrepare(),
    autoPrepare(),
    autoPrepare({ standardize: true }),
  ];
  const stopping = { earlyStopping: true, maxIter: 1000, nIterNoChange: 20, seed };
  const boosting = (maxLeafNodes: number): Candidate => ({
    name: `boosting, ${maxLeafNodes} leaves`,
    preparation: native,
    estimator: family.boosting({
      ...stopping,
      learningRate: RATES[effort],
      maxLeafNodes,
      minSamplesLeaf: 5,
      maxFeatures: 0.3,
      l2Regularization: 1,
    }),
  });
  const linear = (penalty: number): Candidate => ({
    name: `linear, penalty ${penalty}`,
    preparation: scaled,
    estimator: family.linear(penalty),
  });
  const isQuick = effort === "quick";
  return [
    { name: "baseline", preparation: native, estimator: family.baseline() },
    boosting(6),
    !isQuick && boosting(24),
    linear(1),
    linear(30),
    !isQuick && {
      name: "network",
      preparation: scaled,
      estimator: family.network({
        ...stopping,
        maxIter: 200,
        hiddenLayerSizes: [64],
        learningRateInit: 0.003,
      }),
    },
    mayStoreRows &&
      !data.weights && {
        name: "neighbours",
        preparation: scaled,
        estimator: family.neighbours({ nNeighbors: 10, weights: "distance" }),
      },
    !isQuick && {
      name: "extra trees",
      preparation: numeric,
      estimator: family.trees({ nEstimators: 30, minSamplesLeaf: 3, maxFeatures: 0.5, seed }),
    },
  ].filter((candidate) => candidate !== false);
}
