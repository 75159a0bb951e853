export {
  type GradientBoostingDetails,
  gradientBoosting,
} from "./gradient-boosting.js";
export type { GradientBoostingOptions } from "./options.js";
