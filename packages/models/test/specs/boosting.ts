import * as models from "@sepal/models";

export const boosting = {
  gradientBoosting: models.gradientBoosting({
    maxIter: 20,
    minSamplesLeaf: 5,
    subsample: 0.8,
    earlyStopping: true,
  }),
};
