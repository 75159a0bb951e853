// One or more specs of every estimator. The conformance suite runs over all of them.
import * as models from "@sepal/models";

export const classifiers: Record<string, models.Classifier> = {
  // baseline and bayes
  baseline: models.baseline(),
  "baseline, stratified": models.baseline({ strategy: "stratified", seed: 3 }),
  gaussianNB: models.gaussianNB(),

  // compose
  pipeline: models.pipeline(models.affine({ scale: 2 }), models.gaussianNB()),
  thresholded: models.thresholded({ estimator: models.gaussianNB(), threshold: 0.3, positive: 1 }),

  // ensemble and tree
  adaBoost: models.adaBoost({ nEstimators: 10 }),
  "adaBoost, SAMME.R": models.adaBoost({
    algorithm: "SAMME.R",
    nEstimators: 5,
    estimator: models.decisionTree({ maxDepth: 2 }),
  }),
  decisionTree: models.decisionTree(),
  extraTrees: models.extraTrees({ nEstimators: 10 }),
  gradientBoosting: models.gradientBoosting({
    maxIter: 20,
    minSamplesLeaf: 5,
    subsample: 0.8,
    earlyStopping: true,
  }),
  randomForest: models.randomForest({ nEstimators: 20, criterion: "entropy", oobScore: true }),

  // linear and neural
  logisticRegression: models.logisticRegression(),
  mlp: models.mlp({ hiddenLayerSizes: [9], learningRateInit: 0.03, maxIter: 60, batchSize: 50 }),
  "mlp by lbfgs": models.mlp({
    hiddenLayerSizes: [6, 5],
    activation: "tanh",
    output: "sigmoid",
    solver: "lbfgs",
    alpha: 1,
  }),

  // neighbors
  kNeighbors: models.kNeighbors(),
  "kNeighbors, ball tree": models.kNeighbors({
    algorithm: "ballTree",
    metric: "manhattan",
    weights: "distance",
  }),
};

export const transformers: Record<string, models.Transformer> = {
  // compose
  autoPrepare: models.autoPrepare(),
  "autoPrepare, standardising": models.autoPrepare({ standardize: true }),
  columns: models.columns(
    [
      { select: [2, 0], apply: models.standardScaler() },
      { select: [0], apply: models.signedLog() },
    ],
    { remainder: "passthrough" },
  ),
  chain: models.pipeline(models.affine({ scale: 2 }), models.affine({ offset: 1 })),

  // linear
  pca: models.pca({ nComponents: 3, whiten: true }),

  // preprocess
  affine: models.affine({ scale: 3, offset: -1 }),
  imputer: models.imputer(),
  minMaxScaler: models.minMaxScaler(),
  oneHot: models.oneHot({ handleUnknown: "ignore", maxCategories: 4 }),
  selectKBest: models.selectKBest({ k: 2 }),
  signedLog: models.signedLog(),
  standardScaler: models.standardScaler(),
};
