import * as models from "@sepal/models";

export const simple = {
  baseline: models.baseline(),
  "baseline, stratified": models.baseline({ strategy: "stratified", seed: 3 }),
  gaussianNB: models.gaussianNB(),
  baselineRegressor: models.baselineRegressor(),
};
