// The estimators and searches that cases time.
import type { Estimator, Work } from "./work.js";

export const tree = { model: "decisionTree" };
export const forest = { model: "randomForest", options: { nEstimators: 20 } };
export const extra = { model: "extraTrees", options: { nEstimators: 20 } };
export const ada = { model: "adaBoost", options: { nEstimators: 50 } };
export const bayes = { model: "gaussianNB" };
export const neighbors = { model: "kNeighbors" };
export const logistic = { model: "logisticRegression" };
export const network = { model: "mlp", options: { hiddenLayerSizes: [100], maxIter: 10 } };
export const wideNetwork = { model: "mlp", options: { hiddenLayerSizes: [512], maxIter: 3 } };
export const boosting = {
  model: "gradientBoosting",
  options: { maxIter: 100, maxLeafNodes: 31, earlyStopping: false },
};
export const irisNetwork = {
  model: "mlp",
  options: {
    hiddenLayerSizes: [8],
    activation: "logistic",
    output: "sigmoid",
    weightInit: "normal",
    targetSmoothing: 0.02,
    solver: "sgd",
    batchSize: "full",
    learningRateInit: 0.1,
    momentum: 0,
    alpha: 0,
    shuffle: false,
    maxIter: 5000,
    nIterNoChange: null,
  },
};
export const enronModels = [
  bayes,
  tree,
  { model: "kNeighbors", options: { nNeighbors: 3 } },
  { model: "randomForest", options: { nEstimators: 10 } },
  { model: "adaBoost", options: { estimator: tree } },
];
export const search = {
  type: "search",
  model: "decisionTree",
  grid: { maxDepth: [4, 8, 12], minSamplesLeaf: [1, 10] },
} satisfies Work;
export const enronSearch = {
  type: "search",
  model: "randomForest",
  grid: {
    nEstimators: [2, 3, 4],
    minSamplesSplit: [2, 3, 4],
    maxDepth: Array.from({ length: 13 }, (_, index) => index + 2),
    minSamplesLeaf: [1, 2, 3, 4],
    seed: [0, 10, 23, 36, 42],
    criterion: ["entropy", "gini"],
  },
} satisfies Work;

export function regressor({ model, options }: Estimator): Estimator {
  return { model: `${model}Regressor`, options };
}
export const ridge = { model: "ridge" };
export const lasso = { model: "elasticNet", options: { alpha: 0.01, l1Ratio: 1 } };
