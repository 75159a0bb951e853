import { SepalError } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { PredictOneOptions, ValueAnswer } from "../contract/answer.js";
import type { AnyModel, PredictionInterval } from "../contract/estimator-definition.js";
import { recordFor, recordOf } from "../contract/fitted.js";
import { findDefining, innerOf } from "../contract/inference.js";
import { Predictor } from "../contract/predictor.js";
import type { Features } from "../data/features.js";
import type { Input } from "../data/input.js";
import { matchInput } from "../data/match-input.js";
import { valueDecision } from "./answer/answer.js";
import { featuresOfRow, predictOne, predictOneRules } from "./answer/predict-one.js";

export interface PredictIntervalOptions {
  /**
   * The share of new rows whose true value should lie in their interval.
   * @default 0.9
   */
  readonly level?: number;
}

export function levelRules(): OptionRules<PredictIntervalOptions> {
  return { level: [rules.fraction(), 0.9] };
}

/** A handful of training rows cannot support the default level, so then it is tried without intervals. */
export function atLevel<Result>(
  level: number,
  isDefault: boolean,
  attempt: (level?: number) => Result,
): Result {
  try {
    return attempt(level);
  } catch (error) {
    if (isDefault && error instanceof SepalError && error.details.option === "level")
      return attempt();
    throw error;
  }
}

function hasIntervals(model: AnyModel | undefined): boolean {
  return (
    model !== undefined &&
    (Boolean(model.spec.definition.intervals) || hasIntervals(innerOf(model)))
  );
}

function intervalsOf(outer: AnyModel, given: Features, level: number): PredictionInterval[] {
  const { model, features } = findDefining("intervals", outer, given);
  const intervals = model.spec.definition.intervals?.(recordFor(model, features), features, level);
  if (intervals) return intervals;
  throw new SepalError(
    "unsupported",
    `${model.kind} has no intervals. Fit withIntervals(estimator) from @sepal/eval.`,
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
      levelRules(),
      options,
    );
    return intervalsOf(this, matchInput(X, recordOf(this)), level);
  }

  /** The value and its interval for one record, with reasons and notes, as plain JSON. */
  predictOne(row: object, options?: PredictOneOptions & PredictIntervalOptions): ValueAnswer {
    const { level, ...resolved } = resolveOptions<PredictOneOptions & PredictIntervalOptions>(
      "predictOne",
      { ...predictOneRules(), ...levelRules() },
      options,
    );
    return atLevel(level, options?.level === undefined, (tried) => {
      if (!tried || !this.hasIntervals) return predictOne(this, valueDecision(), row, resolved);
      // An interval comes with its value, so the model predicts only once.
      let interval: PredictionInterval;
      const decide = valueDecision(() => interval);
      return predictOne(this, decide, row, resolved, (cells) => {
        [interval] = intervalsOf(this, featuresOfRow(this, cells), tried);
        return [interval.value];
      });
    }) as ValueAnswer;
  }
}
