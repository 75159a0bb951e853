// Every model in the report is scored here, in one way: on the same splits, with its counts pooled.

import {
  type CrossValidation,
  compareModels,
  confidenceIntervals,
  confusionMatrix,
  crossValidate,
  recall,
  type Splitter,
} from "@sepal/eval";
import type { Classifier } from "@sepal/models";
import type { Difference, Estimate, Tally } from "../report.js";
import type { AnyMetric, MetricName } from "../study/metrics.js";
import type { Context, Examples, Progress } from "./context.js";

export const LEVEL = 0.95;
const TALLIED = ["accuracy", "precision", "recall", "f1", "f2"] as const;

export type Scored = CrossValidation;

export function score(
  { protocol, pool }: Context,
  estimator: Classifier,
  { X, y }: Examples,
  onProgress?: Progress,
  cv: Splitter = protocol.outer,
): Promise<Scored> {
  // No split's own score is wanted: with a positive or two in each, it would say little.
  return crossValidate(estimator, X, y, { cv, metrics: {}, pool, onProgress });
}

function judged(scored: Scored, metrics: Record<string, AnyMetric>): Scored {
  const { classes, predictions } = scored;
  const pooled = Object.entries(metrics).map(([name, metric]) => [
    name,
    metric(
      predictions.truth,
      (metric.needs === "labels" ? predictions.predicted : predictions.probabilities) as never,
      { classes },
    ),
  ]);
  return { ...scored, metrics, pooled: Object.fromEntries(pooled) };
}

export function tallyOf({ study: { about }, metrics }: Context, scored: Scored): Tally {
  const { truth, predicted } = scored.predictions;
  const classes = [about.negative, about.positive];
  const [[tn, fp], [fn, tp]] = confusionMatrix(truth, predicted, { classes }).counts;
  const [accuracy, precision, recall, f1, f2] = TALLIED.map((name) =>
    metrics[name](truth, predicted),
  );
  return { tp, fp, fn, tn, accuracy, precision, recall, specificity: tn / (tn + fp), f1, f2 };
}

export async function estimateOf(context: Context, scored: Scored): Promise<Estimate> {
  const { study, metrics, seed } = context;
  const { precision, f1, f2 } = metrics;
  const specificity = recall({ positive: study.about.negative });
  const result = judged(scored, { precision, recall: metrics.recall, f1, f2, specificity });
  const found = await confidenceIntervals(result, { level: LEVEL, seed });
  const intervals = Object.entries(found).map(([name, { low, high }]) => [name, [low, high]]);
  return {
    ...tallyOf(context, scored),
    intervals: Object.fromEntries(intervals),
  };
}

export async function differenceOf(
  { metrics, seed }: Context,
  ours: Scored,
  theirs: Scored,
  name: MetricName,
): Promise<Difference> {
  const [first, second] = [ours, theirs].map((scored) => judged(scored, { metric: metrics[name] }));
  const { estimate, low, high } = (await compareModels(first, second, { level: LEVEL, seed }))
    .metric;
  return {
    first: first.pooled.metric,
    second: second.pooled.metric,
    value: estimate,
    interval: [low, high],
  };
}
