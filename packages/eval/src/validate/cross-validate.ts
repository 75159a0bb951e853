import { type Matrix, message, SepalError } from "@sepal/linalg";
import { checkOptionNames } from "@sepal/linalg/options";
import type {
  Classifier,
  Estimator,
  FitOptions,
  Groups,
  Input,
  Label,
  Regressor,
  RunOptions,
  TaskName,
} from "@sepal/models";
import type { Routine, TrainingSet, Warn } from "@sepal/models/contract";
import {
  FIT_OPTIONS,
  fromFailure,
  gather,
  pick,
  RUN_OPTIONS,
  runAsync,
  toTrainingSet,
} from "@sepal/models/internal";
import type { MetricLike, Scorer } from "../metrics/metric.js";
import { join, type Outcome, poolOutcomes } from "../metrics/outcome.js";
import { deviation, mean } from "../stats/summary.js";
import { evaluationOf, mapNamed, scorersFor } from "../tasks/tasks.js";
import { fitOnFolds } from "./fit-on-folds.js";
import { type Choice, checkEstimator, choiceOf } from "./meta-estimator.js";
import { type CrossValidator, countSplits, DEFAULT_FOLDS, foldsOf } from "./splits.js";
import { WarningLog } from "./warning-log.js";

export interface CrossValidateOptions<L extends Label = Label, Name extends string = string>
  extends FitOptions,
    RunOptions {
  /**
   * A splitter, or a number of folds: by group where there are `groups`, and else stratified by class.
   * @default 5
   */
  readonly cv?: CrossValidator;
  /**
   * What to score, under names of your choosing.
   * @default { accuracy: accuracy() }, or { rmse: rmse() } for a regressor
   */
  readonly metrics?: Readonly<Record<Name, MetricLike<L>>>;
}

export interface FoldScores<Name extends string = string, Params = unknown, Winner = Estimator> {
  readonly scores: Record<Name, number>;
  /** How many rows its model learnt from. */
  readonly trainRows: number;
  /** The row indices that it was scored on. */
  readonly test: Int32Array;
  /** For a search, what it chose on this fold's training rows. */
  readonly chosen?: Choice<Params, Winner>;
}

/** Every out-of-fold prediction, fold after fold. A row is here as often as it was in a test set. */
export interface OutOfFold<Answer extends Label = Label> {
  /** For each prediction, its row index in `X`. */
  readonly rows: Int32Array;
  readonly truth: Answer[];
  readonly predicted: Answer[];
  readonly sampleWeight?: Float64Array;
  readonly groups?: Groups;
}

/** What `crossValidate` gives for any estimator. */
export interface Validation<
  Answer extends Label = Label,
  Name extends string = string,
  Params = unknown,
> {
  readonly task: TaskName;
  /** Each metric, computed once over the predictions of all folds. */
  readonly pooled: Record<Name, number>;
  /** Each metric's mean over the folds in which it is defined. */
  readonly mean: Record<Name, number>;
  /** Its standard deviation over them. This is no error bar: `confidenceIntervals` gives those. */
  readonly std: Record<Name, number>;
  readonly folds: FoldScores<Name, Params>[];
  readonly predictions: OutOfFold<Answer>;
  readonly metrics: Record<Name, Scorer>;
  readonly warnings: string[];
}

/** What it gives for a classifier. */
export interface CrossValidation<
  L extends Label = Label,
  Name extends string = string,
  Params = unknown,
> extends Validation<L, Name, Params> {
  readonly classes: readonly L[];
  readonly folds: FoldScores<Name, Params, Classifier>[];
  readonly predictions: OutOfFold<L> & {
    /** A column for each of `classes`. A class that a training set lacked has probability 0. */
    readonly probabilities: Matrix;
  };
}

/** The type of the options that a search, or a pipeline that ends in one, chooses among. */
type ParamsIn<Details> = Details extends { readonly bestParams: infer Params }
  ? Params
  : Details extends { readonly final: infer Final }
    ? ParamsIn<Final>
    : unknown;

/** `crossValidate` on data that is already checked. */
export function* validate(
  data: TrainingSet,
  estimator: Estimator,
  cv: CrossValidator,
  metrics: Record<string, Scorer>,
): Routine<Validation> {
  const log = new WarningLog();
  const folds: FoldScores[] = [];
  const outcomes: Outcome[] = [];
  const scoreAll = (outcome: Outcome, warn: Warn): Record<string, number> =>
    mapNamed(metrics, (metric) => metric.score(outcome, warn));

  yield* fitOnFolds(data, [estimator], foldsOf(data, cv, log.warn), (result, { fold, split }) => {
    if ("failure" in result) {
      const { code, parts, details } = fromFailure(result.failure) as SepalError;
      throw new SepalError(code, message`In fold ${fold + 1}: ${parts}`, details);
    }
    const warn = log.inFold(fold);
    result.warnings.forEach(warn);
    outcomes.push(result.outcome);
    const scored = {
      scores: scoreAll(result.outcome, warn),
      trainRows: split.train.length,
      test: split.test,
    };
    const chosen = choiceOf(result.model);
    folds.push(chosen ? { ...scored, chosen } : scored);
  });

  const all = poolOutcomes(outcomes);
  const pooled = mapNamed(metrics, () => Number.NaN);
  for (const name in metrics) {
    yield;
    pooled[name] = metrics[name].score(all, log.warn);
  }
  const { task, groups } = data;
  const rows = join(folds.map(({ test }) => test));
  const byFold = mapNamed(metrics, (_, name) => folds.map(({ scores }) => scores[name]));
  const predictions = {
    rows,
    ...evaluationOf(task).publish(all),
    groups: groups && pick(groups.names, gather(groups.codes, rows)),
  };
  return {
    task: task.name,
    ...task.describe(data),
    pooled,
    mean: mapNamed(byFold, mean),
    std: mapNamed(byFold, deviation),
    folds,
    predictions: predictions as OutOfFold,
    metrics,
    warnings: log.list(folds.length),
  };
}

/**
 * Scores an estimator on rows that it has not seen. Every step of a pipeline, and every choice of a
 * search, is made afresh on each fold's training rows.
 */
export function crossValidate<L extends Label, Name extends string = "accuracy", Details = unknown>(
  estimator: Classifier<Details>,
  X: Input,
  y: ArrayLike<L>,
  options?: CrossValidateOptions<NoInfer<L>, Name>,
): Promise<CrossValidation<L, Name, ParamsIn<Details>>>;
export function crossValidate<Name extends string = "rmse", Details = unknown>(
  estimator: Regressor<Details>,
  X: Input,
  y: ArrayLike<number>,
  options?: CrossValidateOptions<number, Name>,
): Promise<Validation<number, Name, ParamsIn<Details>>>;
export function crossValidate<Name extends string = string>(
  estimator: Estimator,
  X: Input,
  y: ArrayLike<Label>,
  options?: CrossValidateOptions<Label, Name>,
): Promise<Validation<Label, Name>>;
export async function crossValidate(
  estimator: Estimator,
  X: Input,
  y: ArrayLike<Label>,
  options: CrossValidateOptions = {},
): Promise<Validation> {
  checkOptionNames("crossValidate", options, ["cv", "metrics", ...FIT_OPTIONS, ...RUN_OPTIONS]);
  const { task } = checkEstimator(estimator, "crossValidate's estimator");
  const { cv = DEFAULT_FOLDS } = options;
  countSplits("crossValidate", cv);
  const scorers = scorersFor("crossValidate", task, options.metrics);
  return runAsync(validate(toTrainingSet(task, X, y, options), estimator, cv, scorers), options);
}
