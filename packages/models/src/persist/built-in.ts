import { gaussianNB } from "../bayes/gaussian-nb.js";
import { chain, classifierPipeline } from "../compose/pipeline.js";
import { thresholded } from "../compose/thresholded.js";
import { adaBoost } from "../ensemble/ada-boost.js";
import { gradientBoosting } from "../ensemble/boosting/gradient-boosting.js";
import { extraTrees, randomForest } from "../ensemble/forest.js";
import { logisticRegression } from "../linear/logistic-regression.js";
import { pca } from "../linear/pca.js";
import { mlp } from "../neural/mlp.js";
import { affine } from "../preprocess/affine.js";
import { decisionTree } from "../tree/decision-tree.js";

/** Every estimator that a saved file or a worker knows without being told. */
export const BUILT_IN = [
  // bayes
  gaussianNB,

  // compose
  chain,
  classifierPipeline,
  thresholded,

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

  // preprocess
  affine,
];
