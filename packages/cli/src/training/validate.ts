import { confidenceIntervals, crossValidate, type Problem, type Splitter } from "@sepal/eval";
import type { Estimator, RunOptions } from "@sepal/models";
import { resamplesFor } from "../resamples.js";
import type { Validated } from "../results.js";
import type { Goal } from "./goal.js";

/** A goal's measures over some folds, and the first one's interval and score on each fold. */
export async function validate(
  estimator: Estimator,
  { X, y, groups }: Problem,
  { metrics }: Goal,
  options: RunOptions & { readonly cv: Splitter },
): Promise<{ pooled: Validated; scores: number[] }> {
  const result = await crossValidate(estimator, X, y, { ...options, groups, metrics });
  const [[first, metric]] = Object.entries(metrics);
  const nResamples = resamplesFor(result.predictions.rows.length);
  const { low, high } = (
    await confidenceIntervals({ ...result, metrics: { metric } }, { nResamples })
  ).metric;
  return {
    pooled: { ...result.pooled, interval: { low, high } },
    scores: result.folds.map(({ scores }) => scores[first]),
  };
}
