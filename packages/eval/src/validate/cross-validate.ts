import { type Matrix, SepalError, show } from "@sepal/linalg";
import type { Input, Label, RunOptions } from "@sepal/models";
import {
  checkOptionNames,
  type Routine,
  RUN_OPTIONS,
  runAsync,
  type Warn,
} from "@sepal/models/contract";
import { accuracy } from "../metrics/agreement.js";
import { type MetricLike, type Scorer, toScorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { type Groups, pick } from "../split/splitter.js";
import { deviation, mean } from "../stats/summary.js";
import { type Choice, checkEstimator, type Estimator, fitsOf, trialsOnSplits } from "./plan.js";
import { join, poolOutcomes } from "./pooling.js";
import {
  type CrossValidator,
  countSplits,
  DEFAULT_FOLDS,
  openStudy,
  ROW_OPTIONS,
  type RowOptions,
  type Study,
  splitRows,
} from "./study.js";
import { runTrials } from "./trials.js";
import { WarningLog } from "./warning-log.js";

export interface CrossValidateOptions<L extends Label = Label, Name extends string = string>
  extends RowOptions,
    RunOptions {
  /**
   * A splitter, or a number of folds: stratified ones, or by group where there are `groups`.
   * @default 5
   */
  readonly cv?: CrossValidator;
  /**
   * What to score, under names of your choosing.
   * @default { accuracy: accuracy() }
   */
  readonly metrics?: Readonly<Record<Name, MetricLike<L>>>;
}

export interface FoldScores<Name extends string = string, Params = unknown> {
  readonly scores: Record<Name, number>;
  /** How many rows its model learnt from. */
  readonly trainRows: number;
  /** The row indices that it was scored on. */
  readonly test: Int32Array;
  /** For a search, what it chose on this fold's training rows. */
  readonly chosen?: Choice<Params>;
}

/** Every out-of-fold prediction, fold after fold. A row is here as often as it was in a test set. */
export interface OutOfFold<L extends Label = Label> {
  /** For each prediction, its row index in `X`. */
  readonly rows: Int32Array;
  readonly truth: L[];
  readonly predicted: L[];
  /** A column for each of `classes`. A class that a training set lacked has probability 0. */
  readonly probabilities: Matrix;
  readonly sampleWeight?: Float64Array;
  readonly groups?: Groups;
}

export interface CrossValidation<
  L extends Label = Label,
  Name extends string = string,
  Params = unknown,
> {
  readonly classes: readonly L[];
  /** Each metric, computed once over the predictions of all folds. */
  readonly pooled: Record<Name, number>;
  /** Each metric's mean over the folds in which it is defined. */
  readonly mean: Record<Name, number>;
  /** Its standard deviation over them. This is no error bar: `confidenceIntervals` gives those. */
  readonly std: Record<Name, number>;
  readonly folds: FoldScores<Name, Params>[];
  readonly predictions: OutOfFold<L>;
  readonly metrics: Record<Name, Scorer>;
  readonly warnings: string[];
}

/** An object with the same names, and a value made from each of its values. */
export function mapNamed<Name extends string, From, To>(
  named: Readonly<Record<Name, From>>,
  convert: (value: From, name: Name) => To,
): Record<Name, To> {
  const converted = { ...named } as Record<Name, From | To>;
  for (const name in named) converted[name] = convert(named[name], name);
  return converted as Record<Name, To>;
}

function toScorers<L extends Label>(
  metrics: Record<string, MetricLike<L>>,
): Record<string, Scorer> {
  if (typeof metrics === "object" && metrics !== null && !Array.isArray(metrics)) {
    return mapNamed(metrics, toScorer);
  }
  throw new SepalError(
    "invalid-option",
    `crossValidate: metrics must be an object such as { f1: f1() }, not ${show(metrics)}.`,
  );
}

/** `crossValidate` on data that is already checked. */
export function* validate(
  study: Study,
  estimator: Estimator,
  cv: CrossValidator,
  metrics: Record<string, Scorer>,
): Routine<CrossValidation> {
  const log = new WarningLog();
  const folds: FoldScores[] = [];
  const outcomes: Outcome[] = [];
  const scoreAll = (outcome: Outcome, warn: Warn): Record<string, number> =>
    mapNamed(metrics, (metric) => metric.score(outcome, warn));

  const splits = splitRows(study, cv, undefined, log.warn);
  yield* runTrials(
    study,
    trialsOnSplits(splits, [estimator], (result, { fold, split: { train, test } }) => {
      if ("failure" in result) {
        throw new SepalError(result.failure.code, `In fold ${fold + 1}: ${result.failure.message}`);
      }
      const { outcome, chosen } = result;
      const warn = log.inFold(fold);
      result.warnings.forEach(warn);
      outcomes.push(outcome);
      const scored = { scores: scoreAll(outcome, warn), trainRows: train.length, test };
      folds.push(chosen ? { ...scored, chosen } : scored);
    }),
  );

  const all = poolOutcomes(outcomes);
  const pooled = mapNamed(metrics, () => Number.NaN);
  for (const name in metrics) {
    yield;
    pooled[name] = metrics[name].score(all, log.warn);
  }
  const { classes, probabilities } = all;
  const rows = join(folds.map(({ test }) => test));
  const byFold = mapNamed(metrics, (_, name) => folds.map(({ scores }) => scores[name]));
  return {
    classes,
    pooled,
    mean: mapNamed(byFold, mean),
    std: mapNamed(byFold, deviation),
    folds,
    predictions: {
      rows,
      truth: pick(classes, all.truth),
      predicted: pick(classes, all.predicted),
      probabilities,
      sampleWeight: all.weights,
      groups: study.groups && pick(study.groups, rows),
    },
    metrics,
    warnings: log.list(folds.length),
  };
}

/**
 * Scores an estimator on rows that it has not seen. Every step of a pipeline, and every choice of a
 * search, is made afresh on each fold's training rows.
 */
export async function crossValidate<
  L extends Label,
  Name extends string = "accuracy",
  Params = never,
>(
  estimator: Estimator<Params>,
  X: Input,
  y: ArrayLike<L>,
  options: CrossValidateOptions<NoInfer<L>, Name> = {},
): Promise<CrossValidation<L, Name, Params>> {
  checkOptionNames("crossValidate", options, ["cv", "metrics", ...ROW_OPTIONS, ...RUN_OPTIONS]);
  checkEstimator(estimator, "crossValidate's estimator");
  const { cv = DEFAULT_FOLDS, metrics = { accuracy: accuracy() } } = options;
  const scorers = toScorers<L>(metrics);
  const study = openStudy(X, y, options, countSplits("crossValidate", cv) * fitsOf(estimator));
  const result = await runAsync(validate(study, estimator, cv, scorers), options);
  return result as CrossValidation<L, Name, Params>;
}
