import { SepalError } from "@sepal/linalg";
import { criticalValue, twoSidedTail } from "../stats/student-t.js";
import { defined, deviation, mean, sum } from "../stats/summary.js";
import type { FoldScores } from "../validate/cross-validate.js";

/**
 * The corrected resampled t statistic (Nadeau and Bengio, 2003) for a value from each fold. Folds
 * share rows, so the variance of their mean has a floor that no number of folds can lower.
 */
export function correctedT(
  values: readonly number[],
  folds: readonly FoldScores[],
  level: number,
): { estimate: number; low: number; high: number; pValue: number } {
  if (folds.length < 2) {
    throw new SepalError(
      "invalid-input",
      "The corrected t needs two or more folds. Use the bootstrap.",
    );
  }
  const count = defined(values).length;
  const overlap =
    sum(folds.map(({ test }) => test.length)) / sum(folds.map(({ trainRows }) => trainRows));
  const variance = (deviation(values) ** 2 * count) / (count - 1);
  const error = Math.sqrt(variance * (1 / count + overlap));
  const estimate = mean(values);
  const reach = criticalValue(level, count - 1) * error;
  const pValue = estimate === 0 ? 1 : twoSidedTail(estimate / error, count - 1);
  return { estimate, low: estimate - reach, high: estimate + reach, pValue };
}
