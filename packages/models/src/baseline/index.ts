export { type BaselineDetails, type BaselineOptions, baseline } from "./baseline.js";
export {
  type BaselineRegressorDetails,
  type BaselineRegressorOptions,
  baselineRegressor,
} from "./baseline-regressor.js";
