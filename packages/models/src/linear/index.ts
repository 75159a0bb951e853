export { type ElasticNetDetails, type ElasticNetOptions, elasticNet } from "./elastic-net.js";
export type { LinearRegressionDetails } from "./linear-model.js";
export {
  type LinearRegressionOptions,
  linearRegression,
  type RidgeOptions,
  ridge,
} from "./linear-regression.js";
export {
  type LogisticRegressionDetails,
  type LogisticRegressionOptions,
  logisticRegression,
} from "./logistic-regression.js";
export { type PCADetails, type PCAOptions, pca } from "./pca.js";
