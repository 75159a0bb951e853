import * as models from "@sepal/models";

export const tabular = {
  tabularNetwork: models.tabularNetwork({ hiddenLayerSizes: [9, 5], maxIter: 30 }),
  tabularNetworkRegressor: models.tabularNetworkRegressor({
    hiddenLayerSizes: [9],
    earlyStopping: false,
    maxIter: 30,
  }),
};
