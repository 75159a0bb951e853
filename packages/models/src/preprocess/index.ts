export { type AffineOptions, affine } from "./affine.js";
export { type AutoPrepareDetails, autoPrepare } from "./auto-prepare.js";
export type { AutoPrepareOptions } from "./choose-encodings.js";
export { type ImputerDetails, type ImputerOptions, imputer } from "./imputer.js";
export {
  type MinMaxScalerDetails,
  type MinMaxScalerOptions,
  minMaxScaler,
} from "./min-max-scaler.js";
export { type OneHotDetails, type OneHotOptions, oneHot } from "./one-hot.js";
export {
  fScores,
  type SelectKBestDetails,
  type SelectKBestOptions,
  selectKBest,
} from "./select-k-best.js";
export { signedLog } from "./signed-log.js";
export {
  type StandardScalerDetails,
  type StandardScalerOptions,
  standardScaler,
} from "./standard-scaler.js";
