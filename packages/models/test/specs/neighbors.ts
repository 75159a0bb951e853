import * as models from "@sepal/models";

export const neighbors = {
  kNeighbors: models.kNeighbors(),
  "kNeighbors, ball tree": models.kNeighbors({
    algorithm: "ballTree",
    metric: "manhattan",
    weights: "distance",
  }),
  kNeighborsRegressor: models.kNeighborsRegressor({ weights: "distance" }),
};
