import { gaussianNB } from "../bayes/gaussian-nb.js";
import { chain, classifierPipeline } from "../compose/pipeline.js";
import { affine } from "../preprocess/affine.js";

/** Every estimator that a saved file or a worker knows without being told. */
export const BUILT_IN = [
  // bayes
  gaussianNB,

  // compose
  chain,
  classifierPipeline,

  // ensemble and tree

  // linear and neural

  // neighbors

  // preprocess
  affine,
];
