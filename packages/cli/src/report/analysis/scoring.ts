// Scores and their intervals, from answers for rows that a model had not seen.
import {
  compareModels,
  confidenceIntervals,
  type MetricLike,
  recall,
  type ScoredPredictions,
} from "@sepal/eval";
import type { Label } from "@sepal/models";
import { resamplesFor } from "../../resamples.js";
import { metricsFor } from "../../tasks/classification/metrics.js";
import type { Counts, Difference, Interval, Ranged, RangedCounts } from "../figures.js";
import type { Context, Progress } from "../input/input.js";

/** True answers and a model's, with the row and group of each where those repeat. */
export type Answered = ScoredPredictions["predictions"];

/** Of two classes. */
export interface Sought {
  readonly positive: Label;
  readonly negative: Label;
  readonly seed: number;
}

export const LEVEL = 0.95;
const COUNTED = ["accuracy", "precision", "recall", "f1", "f2"] as const;

function bootstrapOf(
  { truth }: Answered,
  seed: number,
): { level: number; seed: number; nResamples: number } {
  return { level: LEVEL, seed, nResamples: resamplesFor(truth.length) };
}

export function answeredOf({
  input: { labels, groups },
  tested,
}: Context): Answered & { truth: Label[]; predicted: readonly Label[] } {
  const { rows, predicted } = tested;
  return {
    truth: rows.map((row) => labels[row] as Label),
    predicted,
    rows,
    groups: groups && Int32Array.from(rows, (row) => groups[row]),
  };
}

export async function rangedOf<Name extends string>(
  predictions: Answered,
  metrics: Record<Name, MetricLike>,
  seed: number,
  onProgress?: Progress,
): Promise<Record<Name, Ranged>> {
  const options = { ...bootstrapOf(predictions, seed), onProgress };
  const found = await confidenceIntervals({ predictions, metrics }, options);
  const entries = (Object.keys(found) as Name[]).map((name) => {
    const { estimate, low, high } = found[name];
    return [name, { value: estimate, interval: [low, high] }];
  });
  return Object.fromEntries(entries);
}

export function countsOf({ positive }: Pick<Sought, "positive">, answered: Answered): Counts {
  const [truth, predicted] = [answered.truth, answered.predicted].map((labels) =>
    Array.from(labels as ArrayLike<Label>, (label) => label === positive),
  );
  const cells = [0, 0, 0, 0];
  for (const [at, isTrue] of truth.entries()) cells[2 * Number(isTrue) + Number(predicted[at])]++;
  const [tn, fp, fn, tp] = cells;
  const metrics = metricsFor(true);
  const [accuracy, precision, recall, f1, f2] = COUNTED.map((name) =>
    metrics[name](truth, predicted),
  );
  return { tp, fp, fn, tn, accuracy, precision, recall, specificity: tn / (tn + fp), f1, f2 };
}

export async function rangedCountsOf(
  sought: Sought,
  answered: Answered,
  onProgress?: Progress,
): Promise<RangedCounts> {
  const { precision, f1, f2, ...others } = metricsFor(sought.positive);
  const specificity = recall({ positive: sought.negative });
  const metrics = { precision, recall: others.recall, f1, f2, specificity };
  const found = Object.entries(await rangedOf(answered, metrics, sought.seed, onProgress));
  const intervals = Object.fromEntries(found.map(([name, { interval }]) => [name, interval]));
  return {
    ...countsOf(sought, answered),
    intervals: intervals as Record<keyof typeof metrics, Interval>,
  };
}

/** By a metric of labels or numbers. */
export async function differenceOf(
  ours: Answered,
  theirs: Answered,
  metric: MetricLike & ((truth: never, predicted: never) => number),
  seed: number,
): Promise<Difference> {
  const [a, b] = [ours, theirs].map((predictions) => ({ predictions, metrics: { metric } }));
  const { estimate, low, high } = (await compareModels(a, b, bootstrapOf(ours, seed))).metric;
  const [first, second] = [ours, theirs].map(({ truth, predicted }) =>
    metric(truth as never, predicted as never),
  );
  return { first, second, value: estimate, interval: [low, high] };
}

/** The same rows, all given one answer. */
export function always(answered: Answered, answer: Label): Answered {
  return { ...answered, predicted: Array.from(answered.truth, () => answer) };
}
