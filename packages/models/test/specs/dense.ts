import * as models from "@sepal/models";

export const dense = {
  logisticRegression: models.logisticRegression(),
  mlp: models.mlp({ hiddenLayerSizes: [9], learningRateInit: 0.03, maxIter: 60, batchSize: 50 }),
  "mlp by lbfgs": models.mlp({
    hiddenLayerSizes: [6, 5],
    activation: "tanh",
    output: "sigmoid",
    solver: "lbfgs",
    alpha: 1,
  }),
  mlpRegressor: models.mlpRegressor({
    hiddenLayerSizes: [9],
    learningRateInit: 0.03,
    maxIter: 60,
    batchSize: 50,
  }),
  "mlpRegressor for counts": models.mlpRegressor({
    hiddenLayerSizes: [5],
    loss: "poisson",
    solver: "lbfgs",
    alpha: 1,
    maxIter: 50,
  }),
  linearRegression: models.linearRegression(),
  ridge: models.ridge(),
  "ridge, positive": models.ridge({ positive: true }),
  elasticNet: models.elasticNet({ alpha: 0.05 }),
  pca: models.pca({ nComponents: 3, whiten: true }),
};
