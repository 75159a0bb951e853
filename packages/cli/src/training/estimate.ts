// The score that a model of one kind can expect, from the rows that were held out.
import {
  confidenceIntervals,
  crossValidate,
  type Estimate,
  type Problem,
  type ScoredPredictions,
  type Split,
} from "@sepal/eval";
import type { Estimator, Label } from "@sepal/models";
import { resamplesFor } from "../resamples.js";
import { TASKS } from "../tasks/index.js";
import { oneSplit } from "./one-split.js";
import type { Training } from "./trained.js";

/** By the measure that the flags chose, or else the task's first. `predicted` answers `split.test`. */
export async function estimateOf(
  { X, y, groups, task }: Problem,
  split: Split,
  predicted: readonly Label[],
  { chosen, goal, pool }: Training,
): Promise<Estimate> {
  const [[key, metric]] = Object.entries(goal.metrics);
  const metrics = { metric };
  const cv = oneSplit(split);
  const validated = (estimator: Estimator): ReturnType<typeof crossValidate> =>
    crossValidate(estimator, X, y, { cv, groups, metrics, pool });
  const { simplest, tuned } = TASKS[task];
  const naive = await validated(tuned?.(simplest(), metric) ?? simplest());
  const baseline = naive.pooled.metric;

  // Only probabilities need another fit, as they must cover classes that training may have lacked.
  const held = (values: ArrayLike<Label>): Label[] => Array.from(split.test, (row) => values[row]);
  const own: ScoredPredictions =
    metric.needs === "probabilities"
      ? await validated(chosen.estimator)
      : {
          task,
          metrics,
          predictions: { truth: held(y), predicted, groups: groups && held(groups) },
        };
  const rows = split.test.length;
  const nResamples = resamplesFor(rows);
  const { estimate: score, low, high } = (await confidenceIntervals(own, { nResamples })).metric;
  const beatsBaseline = metric.higherIsBetter ? low > baseline : high < baseline;
  return { metric: key, score, low, high, baseline, beatsBaseline, rows };
}
