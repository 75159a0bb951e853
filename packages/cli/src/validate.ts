import { confidenceIntervals, crossValidate, type Problem, type Splitter } from "@sepal/eval";
import type { Estimator, RunOptions } from "@sepal/models";
import type { Validated } from "./results.js";
import { TASKS } from "./tasks/index.js";

/** The task's measures over some folds, and the first measure's interval and score on each fold. */
export async function validate(
  estimator: Estimator,
  { task, X, y, groups }: Problem,
  options: RunOptions & { readonly cv: Splitter },
): Promise<{ pooled: Validated; scores: number[] }> {
  const measures = Object.entries(TASKS[task].measures);
  const metrics = Object.fromEntries(measures.map(([key, { metric }]) => [key, metric]));
  const result = await crossValidate(estimator, X, y, { ...options, groups, metrics });
  const [[first, { metric }]] = measures;
  const { low, high } = (await confidenceIntervals({ ...result, metrics: { metric } })).metric;
  return {
    pooled: { ...result.pooled, interval: { low, high } },
    scores: result.folds.map(({ scores }) => scores[first]),
  };
}
