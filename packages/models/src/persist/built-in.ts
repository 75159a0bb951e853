import { baseline } from "../baseline/baseline.js";
import { gaussianNB } from "../bayes/gaussian-nb.js";
import { autoPrepare } from "../compose/auto-prepare.js";
import { columnTransformer } from "../compose/columns.js";
import { chain, classifierPipeline } from "../compose/pipeline.js";
import { thresholded } from "../compose/thresholded.js";
import { adaBoost } from "../ensemble/ada-boost.js";
import { gradientBoosting } from "../ensemble/boosting/gradient-boosting.js";
import { extraTrees, randomForest } from "../ensemble/forest.js";
import { logisticRegression } from "../linear/logistic-regression.js";
import { pca } from "../linear/pca.js";
import { kNeighbors } from "../neighbors/k-neighbors.js";
import { mlp } from "../neural/mlp.js";
import { affine } from "../preprocess/affine.js";
import { imputer } from "../preprocess/imputer.js";
import { minMaxScaler } from "../preprocess/min-max-scaler.js";
import { oneHot } from "../preprocess/one-hot.js";
import { selectKBest } from "../preprocess/select-k-best.js";
import { signedLog } from "../preprocess/signed-log.js";
import { standardScaler } from "../preprocess/standard-scaler.js";
import { decisionTree } from "../tree/decision-tree.js";

/** Every estimator that a saved file or a worker knows without being told. */
export const BUILT_IN = [
  // baseline and bayes
  baseline,
  gaussianNB,

  // compose
  autoPrepare,
  chain,
  classifierPipeline,
  thresholded,
  columnTransformer,

  // ensemble and tree
  adaBoost,
  decisionTree,
  extraTrees,
  gradientBoosting,
  randomForest,

  // linear and neural
  logisticRegression,
  mlp,
  pca,

  // neighbors
  kNeighbors,

  // preprocess
  affine,
  imputer,
  minMaxScaler,
  oneHot,
  selectKBest,
  signedLog,
  standardScaler,
];
