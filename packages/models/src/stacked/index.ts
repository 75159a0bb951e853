// Models that `@sepal/eval` builds from out-of-fold predictions.
export { type BlendedDetails, blended, blendedState } from "./blended.js";
export { type CalibratedDetails, calibrated } from "./calibrated.js";
export {
  applyCalibration,
  type CalibrationMap,
  clamped,
  type IsotonicCurve,
  logOdds,
  type SigmoidCurve,
} from "./calibration-map.js";
export {
  type ConformalDetails,
  conformal,
  type ErrorProfile,
  withPrediction,
} from "./conformal.js";
