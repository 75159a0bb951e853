export type { GradientBoostingDetails } from "./boosted-trees.js";
export { gradientBoosting } from "./gradient-boosting.js";
export { gradientBoostingRegressor } from "./gradient-boosting-regressor.js";
export type { GradientBoostingOptions, GradientBoostingRegressorOptions } from "./options.js";
