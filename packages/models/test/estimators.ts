// One or more specs of every estimator. The conformance suite runs over all of them.
import * as models from "@sepal/models";

export const classifiers: Record<string, models.Classifier> = {
  // bayes
  gaussianNB: models.gaussianNB(),

  // compose
  pipeline: models.pipeline(models.affine({ scale: 2 }), models.gaussianNB()),

  // ensemble and tree

  // linear and neural

  // neighbors
};

export const transformers: Record<string, models.Transformer> = {
  // compose
  chain: models.pipeline(models.affine({ scale: 2 }), models.affine({ offset: 1 })),

  // linear

  // preprocess
  affine: models.affine({ scale: 3, offset: -1 }),
};
