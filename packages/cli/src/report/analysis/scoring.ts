// Every model in the report is scored here, in one way: on the same splits, with its counts pooled.

import {
  type CrossValidation,
  compareModels,
  confidenceIntervals,
  confusionMatrix,
  crossValidate,
  recall,
  type ScoredPredictions,
} from "@sepal/eval";
import type { Classifier } from "@sepal/models";
import type { Context, Examples, Progress } from "../input/input.js";
import type { MetricName } from "../metric-names.js";
import type { Counts, Difference, Estimate } from "../report.js";
import type { AnyMetric } from "./metrics.js";

export const LEVEL = 0.95;
const COUNTED = ["accuracy", "precision", "recall", "f1", "f2"] as const;

export function score(
  { protocol, pool }: Context,
  estimator: Classifier,
  { X, y, groups }: Examples,
  onProgress?: Progress,
): Promise<CrossValidation> {
  // No split's own score is wanted: with a positive or two in each, it would say little.
  return crossValidate(estimator, X, y, {
    cv: protocol.outer,
    groups,
    metrics: {},
    pool,
    onProgress,
  });
}

function predictionsOf({
  predictions,
  classes,
}: CrossValidation): Omit<ScoredPredictions, "metrics"> {
  return { predictions, classes };
}

/** A metric over the predictions of every split. */
export function pooled(metric: AnyMetric, { predictions, classes }: CrossValidation): number {
  const { truth, predicted, probabilities } = predictions;
  return metric(truth, (metric.needs === "labels" ? predicted : probabilities) as never, {
    classes,
  });
}

export function countsOf({ input: { about }, metrics }: Context, scored: CrossValidation): Counts {
  const { truth, predicted } = scored.predictions;
  const classes = [about.negative, about.positive];
  const [[tn, fp], [fn, tp]] = confusionMatrix(truth, predicted, { classes }).counts;
  const [accuracy, precision, recall, f1, f2] = COUNTED.map((name) =>
    metrics[name](truth, predicted),
  );
  return { tp, fp, fn, tn, accuracy, precision, recall, specificity: tn / (tn + fp), f1, f2 };
}

export async function estimateOf(context: Context, scored: CrossValidation): Promise<Estimate> {
  const { input, metrics, seed } = context;
  const { precision, f1, f2 } = metrics;
  const specificity = recall({ positive: input.about.negative });
  const result = {
    ...predictionsOf(scored),
    metrics: { precision, recall: metrics.recall, f1, f2, specificity },
  };
  const found = await confidenceIntervals(result, { level: LEVEL, seed });
  const intervals = Object.entries(found).map(([name, { low, high }]) => [name, [low, high]]);
  return {
    ...countsOf(context, scored),
    intervals: Object.fromEntries(intervals),
  };
}

export async function differenceOf(
  { metrics, seed }: Context,
  ours: CrossValidation,
  theirs: CrossValidation,
  name: MetricName,
): Promise<Difference> {
  const metric = metrics[name];
  const [first, second] = [ours, theirs].map((scored) => ({
    ...predictionsOf(scored),
    metrics: { metric },
  }));
  const { estimate, low, high } = (await compareModels(first, second, { level: LEVEL, seed }))
    .metric;
  return {
    first: pooled(metric, ours),
    second: pooled(metric, theirs),
    value: estimate,
    interval: [low, high],
  };
}
