export { type AdaBoostDetails, type AdaBoostOptions, adaBoost } from "./ada-boost.js";
export {
  type ExtraTreesOptions,
  extraTrees,
  type ForestDetails,
  type RandomForestOptions,
  randomForest,
} from "./forest.js";
