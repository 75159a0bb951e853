export { type AffineOptions, affine } from "./affine.js";
export type { AutoPrepareOptions } from "./auto/options.js";
export { type AutoPrepareDetails, autoPrepare } from "./auto-prepare.js";
export { type ClipToRangeOptions, clipToRange } from "./clip-to-range.js";
export { type DatePartsOptions, dateParts } from "./date-parts.js";
export type { OriginDetails } from "./encode/encodings.js";
export { type ImputerDetails, type ImputerOptions, imputer } from "./imputer.js";
export {
  type MinMaxScalerDetails,
  type MinMaxScalerOptions,
  minMaxScaler,
} from "./min-max-scaler.js";
export { type OneHotDetails, type OneHotOptions, oneHot } from "./one-hot.js";
export { type ProjectionsDetails, type ProjectionsOptions, projections } from "./projections.js";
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
export { type TargetEncoderOptions, targetEncoder } from "./target-encoder.js";
export {
  type TextFeaturesDetails,
  type TextFeaturesOptions,
  textFeatures,
} from "./text-features.js";
