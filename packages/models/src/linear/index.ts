export {
  type LogisticRegressionDetails,
  type LogisticRegressionOptions,
  logisticRegression,
} from "./logistic-regression.js";
export { type PCADetails, type PCAOptions, pca } from "./pca.js";
