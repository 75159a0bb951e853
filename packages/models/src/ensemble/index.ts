export { type AdaBoostDetails, type AdaBoostOptions, adaBoost } from "./ada-boost.js";
export {
  type ExtraTreesOptions,
  type ExtraTreesRegressorOptions,
  extraTrees,
  extraTreesRegressor,
  type ForestDetails,
  type RandomForestOptions,
  type RandomForestRegressorOptions,
  randomForest,
  randomForestRegressor,
} from "./forest.js";
