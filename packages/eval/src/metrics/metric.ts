import { type Matrix, SepalError, show } from "@sepal/linalg";
import { resolveOptions, rules } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import type { Warn } from "@sepal/models/contract";
import { sum } from "../stats/summary.js";
import {
  type ClassOutcome,
  outcomeOfLabels,
  outcomeOfScores,
  type ScoreOptions,
  type Scores,
} from "./class-outcome.js";
import { type Outcome, takeOutcomeRows } from "./outcome.js";

export interface PositiveOption {
  /**
   * The class to score against all others. Where one is needed, it must be named unless it is true
   * or 1.
   * @default null
   */
  readonly positive?: Label | null;
}

export const POSITIVE_RULE = [rules.orNull(rules.label()), null] as const;

/** A metric as cross-validation and searches use it. */
export interface Scorer {
  readonly name: string;
  readonly higherIsBetter: boolean;
  /** "answers" are labels or numbers, whichever the model predicts. */
  readonly needs: "labels" | "probabilities" | "numbers" | "answers";
  readonly positive: Label | null;
  score(outcome: Outcome, warn: Warn): number;
}

/** A way to score predictions. Pass it to `crossValidate` or a search, or call it on arrays. */
export interface Metric<Predictions = ArrayLike<Label>, Truth = Label, Options = ScoreOptions>
  extends Scorer {
  (yTrue: ArrayLike<Truth>, predictions: Predictions, options?: Options): number;
  /** The same score, with any warning, such as that it is undefined for these rows. */
  evaluate(
    yTrue: ArrayLike<Truth>,
    predictions: Predictions,
    options?: Options,
  ): { value: number; warnings: string[] };
}

/** What a metric of your own receives beside the labels. */
export interface MetricContext<L extends Label = Label> {
  /** Empty for a regressor. */
  readonly classes: readonly L[];
  /** A row for each row, and a column for each of `classes`. */
  readonly probabilities: Matrix;
  readonly sampleWeight?: Float64Array;
}

/** A metric of your own. Higher is better, unless `customMetric` says otherwise. */
export type MetricFunction<L extends Label = Label> = {
  // As a method it may take narrower labels, which a search cannot know until it is fitted.
  compute(yTrue: L[], yPred: L[], context: MetricContext<L>): number;
}["compute"];

export type MetricLike<L extends Label = Label> = Scorer | MetricFunction<L>;

export interface CustomMetricOptions {
  /**
   * False for a loss or a cost, so that searches choose the lowest.
   * @default true
   */
  readonly higherIsBetter?: boolean;
}

type Traits = Pick<Scorer, "name"> & Partial<Pick<Scorer, "higherIsBetter" | "positive">>;

export function callable<Predictions, Truth, Options>(
  { name, higherIsBetter = true, positive = null }: Traits,
  { needs, score }: Pick<Scorer, "needs" | "score">,
  read: (yTrue: ArrayLike<Truth>, predictions: Predictions, options?: Options) => Outcome,
): Metric<Predictions, Truth, Options> {
  const evaluate: Metric<Predictions, Truth, Options>["evaluate"] = (...input) => {
    const warnings: string[] = [];
    return { value: score(read(...input), (message) => warnings.push(message)), warnings };
  };
  const metric = (...input: Parameters<typeof read>): number => evaluate(...input).value;
  Object.defineProperty(metric, "name", { value: name });
  return Object.freeze(Object.assign(metric, { higherIsBetter, positive, needs, score, evaluate }));
}

type ClassScore = (outcome: ClassOutcome, warn: Warn) => number;

export function labelMetric(traits: Traits, score: ClassScore): Metric {
  return callable(traits, { needs: "labels", score }, outcomeOfLabels);
}

export function probabilityMetric(traits: Traits, score: ClassScore): Metric<Scores> {
  return callable<Scores, Label, ScoreOptions>(
    traits,
    { needs: "probabilities", score },
    (...input) => outcomeOfScores(traits.name, traits.positive ?? null, ...input),
  );
}

/** A bootstrap sample as real rows, since a user's function may well ignore weights. */
function withRowsRepeated(outcome: Outcome): Outcome {
  if (!outcome.resampled) return outcome;
  const { counts, from } = outcome.resampled;
  const rows = new Int32Array(sum(counts));
  for (let row = 0, at = 0; row < counts.length; row++) {
    for (let copy = 0; copy < counts[row]; copy++) rows[at++] = row;
  }
  return takeOutcomeRows(from, rows);
}

/** A metric from a function. Only one for which lower is better needs this: others pass as they are. */
export function customMetric<L extends Label>(
  compute: MetricFunction<L>,
  options?: CustomMetricOptions,
): Scorer {
  const known = { higherIsBetter: [rules.flag(), true] } as const;
  const { higherIsBetter } = resolveOptions<CustomMetricOptions>("customMetric", known, options);
  if (typeof compute !== "function") {
    throw new SepalError(
      "invalid-option",
      `A metric is one such as accuracy() or f1(), or a function of your own, not ${show(compute)}.`,
    );
  }
  const name = compute.name || "metric";
  const score = (given: Outcome): number => {
    const outcome = withRowsRepeated(given);
    const { task, truth, predicted, outputs, weights } = outcome;
    const context = {
      classes: [],
      ...task.describe(outcome),
      probabilities: outputs,
      sampleWeight: weights,
    };
    const value = compute(
      task.decode(outcome, truth) as L[],
      task.decode(outcome, predicted) as L[],
      context,
    );
    if (typeof value === "number") return value;
    throw new SepalError("invalid-input", `${name} must return a number, not ${show(value)}.`);
  };
  return Object.freeze({ name, higherIsBetter, needs: "answers", positive: null, score });
}

export function toScorer<L extends Label>(metric: MetricLike<L>): Scorer {
  return typeof (metric as Scorer | null)?.score === "function"
    ? (metric as Scorer)
    : customMetric(metric as MetricFunction<L>);
}

/** For scores that are only steps on the way, whose warnings would say nothing of the result. */
export const ignore: Warn = () => {};
