import * as models from "@sepal/models";

export const boosting = {
  gradientBoosting: models.gradientBoosting({
    maxIter: 20,
    minSamplesLeaf: 5,
    subsample: 0.8,
    earlyStopping: true,
  }),
  gradientBoostingRegressor: models.gradientBoostingRegressor({ maxIter: 30, minSamplesLeaf: 5 }),
  "gradientBoostingRegressor for a median": models.gradientBoostingRegressor({
    loss: "absoluteError",
    maxIter: 30,
    minSamplesLeaf: 5,
    maxFeaturesPerTree: 0.6,
    earlyStopping: true,
  }),
};
