import { SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Groups, Label, RunOptions, TaskName } from "@sepal/models";
import { inferTask, runAsync, TASKS } from "@sepal/models/internal";
import { type MetricLike, type Scorer, toScorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { checkOnePerLabel, SEED_RULE } from "../split/splitter.js";
import type { Predicted } from "../tasks/evaluation.js";
import { evaluationOf, mapNamed, scorersFor } from "../tasks/tasks.js";
import type { FoldScores } from "../validate/cross-validate.js";
import {
  bootstrapDifferences,
  bootstrapIntervals,
  type Comparison,
  type Interval,
} from "./bootstrap-intervals.js";
import { correctedT } from "./corrected-t.js";

/** What `crossValidate` gives, or any other predictions of rows that the model has not seen. */
export interface ScoredPredictions<Name extends string = string> {
  readonly predictions: Predicted & {
    /** Each prediction's row, where a row was predicted more than once. */
    readonly rows?: ArrayLike<number>;
    readonly groups?: Groups;
  };
  readonly metrics: Readonly<Record<Name, MetricLike>>;
  /** The classes of the probabilities' columns. By default, those seen, sorted. */
  readonly classes?: readonly Label[];
  /** By default, that of the metrics. */
  readonly task?: TaskName;
  /** For the corrected t. */
  readonly folds?: readonly FoldScores[];
}

interface MethodOptions {
  /**
   * "bootstrap" resamples rows, or groups, and bounds the pooled score. "corrected-t" works from the
   * folds' scores, and bounds their mean.
   * @default "bootstrap"
   */
  readonly method?: "bootstrap" | "corrected-t";
  /**
   * How often the interval should hold the true value.
   * @default 0.95
   */
  readonly level?: number;
  /**
   * The number of bootstrap samples.
   * @default 1000
   */
  readonly nResamples?: number;
  /**
   * Seeds the bootstrap.
   * @default 0
   */
  readonly seed?: number;
}

export interface IntervalOptions extends MethodOptions, Omit<RunOptions, "pool"> {}

const RULES: OptionRules<MethodOptions> = {
  method: [rules.oneOf("bootstrap", "corrected-t"), "bootstrap"],
  level: [rules.fraction(), 0.95],
  nResamples: [rules.integer(2, 1_000_000), 1000],
  seed: SEED_RULE,
};

/** Checks predictions, and puts them as metrics see them. */
function readScored(
  owner: string,
  result: ScoredPredictions,
): { outcome: Outcome; metrics: Record<string, Scorer> } {
  if (!result?.predictions || !result.metrics) {
    throw new SepalError(
      "invalid-input",
      `${owner} takes what \`await crossValidate(…)\` gives, or { predictions: { truth, predicted }, metrics }, not ${show(result)}.`,
    );
  }
  const { predictions, classes } = result;
  const needs = Object.values(result.metrics).map((metric) => toScorer(metric).needs);
  const suited = Object.values(TASKS).filter((task) =>
    needs.every((need) => evaluationOf(task).needs.includes(need)),
  );
  const task =
    (result.task && TASKS[result.task]) ??
    (suited.length === 1 ? suited[0] : inferTask(predictions.truth));
  if (needs.includes("probabilities") && !predictions.probabilities) {
    throw new SepalError(
      "invalid-input",
      `${owner} has a metric of probabilities, and the predictions have none.`,
    );
  }
  for (const name of ["rows", "groups"] as const) {
    if (predictions[name]) checkOnePerLabel(predictions[name], name, predictions.truth.length);
  }
  return {
    metrics: scorersFor(owner, task, result.metrics),
    outcome: evaluationOf(task).read(predictions, { classes }),
  };
}

/**
 * An interval for each metric of a cross-validation, or of any held-out predictions. It is as wide
 * as the number of rows warrants, however many overlapping splits there were.
 */
export async function confidenceIntervals<Name extends string>(
  result: ScoredPredictions<Name>,
  { signal, onProgress, ...options }: IntervalOptions = {},
): Promise<Record<Name, Interval>> {
  const settings = resolveOptions("confidenceIntervals", RULES, options);
  const { outcome, metrics } = readScored("confidenceIntervals", result);
  if (settings.method === "bootstrap") {
    return runAsync(bootstrapIntervals(outcome, metrics, result.predictions, settings), {
      signal,
      onProgress,
    });
  }
  const { folds = [] } = result;
  return mapNamed(metrics, (_, name) => {
    const { estimate, low, high } = correctedT(
      folds.map(({ scores }) => scores[name]),
      folds,
      settings.level,
    );
    return { estimate, low, high };
  });
}

function checkPaired(first: ScoredPredictions, second: ScoredPredictions): void {
  const [a, b] = [first.predictions, second.predictions];
  const isSame =
    first.folds?.length === second.folds?.length &&
    a.truth.length === b.truth.length &&
    Array.from(a.truth).every(
      (truth, at) =>
        truth === b.truth[at] &&
        a.rows?.[at] === b.rows?.[at] &&
        a.sampleWeight?.[at] === b.sampleWeight?.[at],
    );
  if (!isSame) {
    throw new SepalError(
      "shape-mismatch",
      "compareModels needs two results on the same folds. Give both runs the same labels, weights, splitter and seed.",
    );
  }
  const unlike = Object.keys(first.metrics).find(
    (name) => first.metrics[name].name !== second.metrics[name]?.name,
  );
  if (unlike === undefined) return;
  throw new SepalError(
    "invalid-input",
    `The second result lacks the metric ${show(unlike)}. Give both runs the same metrics.`,
  );
}

/** For each metric, how much the first of two models scores above the second on the same rows. */
export async function compareModels<Name extends string>(
  first: ScoredPredictions<Name>,
  second: ScoredPredictions<NoInfer<Name>>,
  { signal, onProgress, ...options }: IntervalOptions = {},
): Promise<Record<Name, Comparison>> {
  const [{ outcome, metrics }, other] = [first, second].map((result) =>
    readScored("compareModels", result),
  );
  checkPaired(first, second);
  const settings = resolveOptions("compareModels", RULES, options);
  if (settings.method === "bootstrap") {
    return runAsync(
      bootstrapDifferences([outcome, other.outcome], metrics, first.predictions, settings),
      {
        signal,
        onProgress,
      },
    );
  }
  const [ours, theirs] = [first.folds ?? [], second.folds ?? []];
  return mapNamed(metrics, (_, name) => {
    const differences = ours.map(({ scores }, fold) => scores[name] - theirs[fold].scores[name]);
    return correctedT(differences, ours, settings.level);
  });
}
