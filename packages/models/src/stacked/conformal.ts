import { message, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { defineEstimator } from "../contract/estimator.js";
import type { PredictionInterval } from "../contract/estimator-definition.js";
import { outputsOf } from "../contract/inference.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import { fitInner, type WrapperState } from "../contract/wrapper.js";
import { ACCEPTS_ALL, type Features } from "../data/features.js";
import { regression } from "../tasks/regression.js";
import { RegressionModel } from "../tasks/regression-model.js";
import type { Regressor } from "../tasks/regressor.js";

/** What out-of-fold errors showed. A row's interval reaches a score times its spread either way. */
export interface ErrorProfile {
  /** Predicts the size of a row's error from its features and its prediction. Null if all are alike. */
  readonly spread: RegressionModel | null;
  /** Added to each spread, so that no interval shrinks to nothing. */
  readonly leastSpread: number;
  /** Errors over their spreads: the values below which lie 1, 2, … of `scores.length` equal shares. */
  readonly scores: readonly number[];
  /** How many independent errors there were. */
  readonly count: number;
  /** Whether no training value was negative, so that no interval need be. */
  readonly isNonNegative: boolean;
}

export interface ConformalOptions {
  /** The regressor whose predictions get intervals. */
  readonly estimator: Regressor;
  /** How large its errors are. */
  readonly errors: ErrorProfile;
}

export interface ConformalDetails {
  /** The fitted regressor inside. */
  readonly estimator: RegressionModel;
}

/** What a spread is predicted from: the features, and the prediction as a last column. */
export function withPrediction(features: Features, predicted: ArrayLike<number>): Features {
  const { rows, cols } = features;
  const data = new Float64Array(rows * (cols + 1));
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++)
      data[row * (cols + 1) + col] = features.data[row * cols + col];
    data[row * (cols + 1) + cols] = predicted[row];
  }
  return {
    ...features,
    cols: cols + 1,
    data,
    columns: [...features.columns, { name: "(prediction)", kind: "number" }],
  };
}

/** A new row is one more among the errors, so a level needs a slightly larger share of them. */
export function scoreAt({ scores, count }: ErrorProfile, level: number): number {
  const rank = Math.ceil(level * (count + 1) - Number.EPSILON * count);
  if (rank <= count) return scores[Math.ceil((rank * scores.length) / count) - 1];
  throw new SepalError(
    "invalid-option",
    message`${count} training rows support a level of at most ${Math.floor((1000 * count) / (count + 1)) / 1000}, not ${level}. Lower ${{ option: "level" }}, or add rows.`,
    { option: "level", value: level },
  );
}

export function intervalAround(
  value: number,
  spread: number,
  score: number,
  { leastSpread, isNonNegative }: Pick<ErrorProfile, "leastSpread" | "isNonNegative">,
): PredictionInterval {
  const reach = score * (leastSpread + Math.max(0, spread));
  const low = isNonNegative ? Math.max(value - reach, Math.min(0, value)) : value - reach;
  return { value, low, high: value + reach };
}

/** A regressor with prediction intervals. `withIntervals` in `@sepal/eval` measures its errors. */
export const conformal = defineEstimator<
  ConformalOptions,
  WrapperState<RegressionModel>,
  ConformalDetails
>({
  kind: "conformal",
  options: {
    estimator: [estimatorRule("regression")],
    errors: [
      rules.fields<ErrorProfile>({
        spread: rules.orNull(
          rules.rule("a fitted regressor", (value) => value instanceof RegressionModel),
        ),
        leastSpread: rules.positive(),
        scores: rules.listOf(rules.nonNegative(), 1),
        count: rules.integer(1),
        isNonNegative: rules.flag(),
      }),
    ],
  },
  taskOf: () => regression,
  accepts: ACCEPTS_ALL,
  fit: fitInner,
  inner: ({ state }) => state.estimator,
  intervals({ state, options: { errors } }, features, level) {
    const score = scoreAt(errors, level);
    const values = outputsOf(state.estimator, features).data;
    const spreads =
      errors.spread && outputsOf(errors.spread, withPrediction(features, values)).data;
    return Array.from(values, (value, row) =>
      intervalAround(value, spreads?.[row] ?? 0, score, errors),
    );
  },
  saved: (model) => rules.fields({ estimator: modelRule<RegressionModel>(model) }),
  details: { estimator: ({ state }) => state.estimator },
});
