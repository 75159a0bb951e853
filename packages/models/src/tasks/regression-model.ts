import { SepalError } from "@sepal/linalg";
import { resolveOptions, rules } from "@sepal/linalg/options";
import type { AnyModel, PredictionInterval } from "../contract/estimator-definition.js";
import { recordFor, recordOf } from "../contract/fitted.js";
import { findDefining, innerOf } from "../contract/inference.js";
import { Predictor } from "../contract/predictor.js";
import type { Input } from "../data/input.js";
import { matchInput } from "../data/match-input.js";

export interface PredictIntervalOptions {
  /**
   * The share of new rows whose true value should lie in their interval.
   * @default 0.9
   */
  readonly level?: number;
}

function hasIntervals(model: AnyModel | undefined): boolean {
  return (
    model !== undefined &&
    (Boolean(model.spec.definition.intervals) || hasIntervals(innerOf(model)))
  );
}

/** A fitted regressor. */
export class RegressionModel extends Predictor<number> {
  /** Whether it was fitted with `withIntervals` or `autoRegressor`, as `predictInterval` needs. */
  get hasIntervals(): boolean {
    return hasIntervals(this);
  }

  /** For each row, the prediction and the range in which the true value should lie. */
  predictInterval(X: Input, options?: PredictIntervalOptions): PredictionInterval[] {
    const { level } = resolveOptions<PredictIntervalOptions>(
      "predictInterval",
      { level: [rules.fraction(), 0.9] },
      options,
    );
    const { model, features } = findDefining("intervals", this, matchInput(X, recordOf(this)));
    const intervals = model.spec.definition.intervals?.(
      recordFor(model, features),
      features,
      level,
    );
    if (intervals) return intervals;
    throw new SepalError(
      "unsupported",
      `${model.kind} has no intervals. Fit withIntervals(estimator) from @sepal/eval.`,
    );
  }
}
