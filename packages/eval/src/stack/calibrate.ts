import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Classifier } from "@sepal/models";
import { within } from "@sepal/models/contract";
import { type CalibratedDetails, calibrated, fitsOf, trainAsJob } from "@sepal/models/internal";
import type { ClassOutcome } from "../metrics/class-outcome.js";
import { checkEstimator, metaEstimator, withFindings } from "../validate/meta-estimator.js";
import { outOfFold } from "../validate/out-of-fold.js";
import { countSplits } from "../validate/splits.js";
import { type CalibrationMethod, fitCalibration } from "./fit-calibration.js";
import { INNER_FOLD_RULES, type InnerFoldOptions } from "./inner-folds.js";

export interface CalibrateOptions extends InnerFoldOptions {
  /**
   * "temperature" makes all probabilities sharper or softer, and changes no prediction. "sigmoid"
   * also shifts each class. "isotonic" fits any rising curve, and needs thousands of rows.
   * @default "sigmoid"
   */
  readonly method?: CalibrationMethod;
}

const RULES: OptionRules<CalibrateOptions> = {
  ...INNER_FOLD_RULES,
  method: [rules.oneOf("temperature", "sigmoid", "isotonic"), "sigmoid"],
};

/**
 * A classifier whose probabilities mean what they say. It learns a correction from out-of-fold
 * predictions, and applies it to the estimator fitted on all rows.
 */
export function calibrate(
  estimator: Classifier,
  options?: CalibrateOptions,
): Classifier<CalibratedDetails> {
  checkEstimator(estimator, "calibrate's estimator", "classification");
  const { cv, seed, method } = resolveOptions("calibrate", RULES, options);
  const nSplits = countSplits("calibrate", cv);
  const share = nSplits / (nSplits + 1);
  return metaEstimator(
    "calibrate",
    [estimator],
    (nSplits + 1) * fitsOf(estimator),
    function* (data) {
      const { outcome, warnings } = yield* within(
        0,
        share,
        outOfFold(data, estimator, { cv, seed }, "While calibrating"),
      );
      const map = fitCalibration(outcome as ClassOutcome, method);
      return withFindings(
        yield* within(share, 1, trainAsJob(calibrated({ estimator, map }), data)),
        warnings,
      );
    },
  ) as Classifier<CalibratedDetails>;
}
