import { resolveOptions } from "@sepal/linalg/options";
import type { Regressor } from "@sepal/models";
import { within } from "@sepal/models/contract";
import { type ConformalDetails, fitsOf, trainAsJob } from "@sepal/models/internal";
import { checkEstimator, metaEstimator, withFindings } from "../validate/meta-estimator.js";
import { outOfFold } from "../validate/out-of-fold.js";
import { countSplits } from "../validate/splits.js";
import { addIntervals } from "./error-profile.js";
import { INNER_FOLD_RULES, type InnerFoldOptions } from "./inner-folds.js";

/**
 * A regressor whose model also has `predictInterval`. The intervals are conformal: they come from
 * out-of-fold errors, assume no distribution, and are wider for rows that are harder to predict.
 */
export function withIntervals(
  estimator: Regressor,
  options?: InnerFoldOptions,
): Regressor<ConformalDetails> {
  checkEstimator(estimator, "withIntervals's estimator", "regression");
  const folds = resolveOptions("withIntervals", INNER_FOLD_RULES, options);
  const nSplits = countSplits("withIntervals", folds.cv);
  // Learning the errors counts as one more fit.
  const [predicted, fitted] = [nSplits, nSplits + 1].map((fits) => fits / (nSplits + 2));
  return metaEstimator(
    "withIntervals",
    [estimator],
    (nSplits + 2) * fitsOf(estimator),
    function* (data) {
      const predictions = yield* within(
        0,
        predicted,
        outOfFold(data, estimator, folds, "While measuring the errors"),
      );
      const model = yield* within(predicted, fitted, trainAsJob(estimator, data));
      const warnings = [...predictions.warnings, ...model.warnings];
      return withFindings(
        yield* within(fitted, 1, addIntervals(model, data, predictions, folds.seed)),
        warnings,
      );
    },
  ) as Regressor<ConformalDetails>;
}
