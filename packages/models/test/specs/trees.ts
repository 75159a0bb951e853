import * as models from "@sepal/models";

export const trees = {
  adaBoost: models.adaBoost({ nEstimators: 10 }),
  "adaBoost, SAMME.R": models.adaBoost({
    algorithm: "SAMME.R",
    nEstimators: 5,
    estimator: models.decisionTree({ maxDepth: 2 }),
  }),
  decisionTree: models.decisionTree(),
  extraTrees: models.extraTrees({ nEstimators: 10 }),
  randomForest: models.randomForest({ nEstimators: 20, criterion: "entropy", oobScore: true }),
  decisionTreeRegressor: models.decisionTreeRegressor(),
  extraTreesRegressor: models.extraTreesRegressor({ nEstimators: 10 }),
  randomForestRegressor: models.randomForestRegressor({ nEstimators: 20, oobScore: true }),
};
