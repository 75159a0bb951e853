import { SepalError, show } from "@sepal/linalg";
import type { Label, RunOptions } from "@sepal/models";
import {
  type OptionRules,
  type Routine,
  resolveOptions,
  rules,
  runAsync,
} from "@sepal/models/contract";
import { ignore } from "../metrics/metric.js";
import { SEED_RULE } from "../split/splitter.js";
import { defined, quantile } from "../stats/summary.js";
import { type CrossValidation, mapNamed } from "../validate/cross-validate.js";
import {
  outcomeOf,
  pValueOf,
  resampleScores,
  tailShare,
  unitsOf,
  withUnseen,
} from "./bootstrap.js";
import { correctedT } from "./corrected-t.js";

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

export interface Interval {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

/** The first model's score less the second's. */
export interface Comparison extends Interval {
  /** The chance of a difference this large, either way, between models that are equally good. */
  readonly pValue: number;
}

type Settings = Required<MethodOptions>;

const RULES: OptionRules<MethodOptions> = {
  method: [rules.oneOf("bootstrap", "corrected-t"), "bootstrap"],
  level: [
    rules.rule(
      "a number between 0 and 1",
      (level) => typeof level === "number" && level > 0 && level < 1,
    ),
    0.95,
  ],
  nResamples: [rules.integer(2, 1_000_000), 1000],
  seed: SEED_RULE,
};

function checkResult(owner: string, result: CrossValidation): void {
  if (result?.predictions && result.metrics) return;
  throw new SepalError(
    "invalid-input",
    `${owner} takes what \`await crossValidate(…)\` gives, not ${show(result)}.`,
  );
}

function percentiles(estimate: number, samples: readonly number[], tail: number): Interval {
  const sorted = defined(samples).sort((a, b) => a - b);
  const [low, high] = [tail, 1 - tail].map((share) => quantile(sorted, share));
  return { estimate, low: Math.min(low, estimate), high: Math.max(high, estimate) };
}

function* bootstrapIntervals(
  result: CrossValidation,
  settings: Settings,
): Routine<Record<string, Interval>> {
  const outcome = outcomeOf(result);
  yield;
  const units = yield* unitsOf(result, outcome);
  const names = Object.keys(result.metrics);
  const [samples] = yield* resampleScores(
    [outcome],
    Object.values(result.metrics),
    units,
    settings,
  );
  const tail = tailShare(settings.level, units);
  const extremes = [withUnseen("hits", outcome, units), withUnseen("misses", outcome, units)];
  return mapNamed(result.metrics, (metric, name) => {
    const { estimate, low, high } = percentiles(
      result.pooled[name],
      samples[names.indexOf(name)],
      tail,
    );
    // Probabilities vary from row to row, so they need changing only where all are perfect.
    const kept = low < high && { probabilities: outcome.probabilities };
    const bounds = defined(
      extremes.map((extreme) => metric.score({ ...extreme, ...kept }, ignore)),
    );
    return { estimate, low: Math.min(low, ...bounds), high: Math.max(high, ...bounds) };
  });
}

/**
 * An interval for each metric of a cross-validation. It is as wide as the number of rows warrants,
 * however many overlapping splits there were.
 */
export async function confidenceIntervals<Name extends string>(
  result: CrossValidation<Label, Name>,
  { signal, onProgress, ...options }: IntervalOptions = {},
): Promise<Record<Name, Interval>> {
  checkResult("confidenceIntervals", result);
  const settings = resolveOptions("confidenceIntervals", RULES, options);
  if (settings.method === "bootstrap") {
    return runAsync(bootstrapIntervals(result, settings), { signal, onProgress });
  }
  return mapNamed(result.metrics, (_, name) => {
    const scores = result.folds.map((fold) => fold.scores[name]);
    const { estimate, low, high } = correctedT(scores, result.folds, settings.level);
    return { estimate, low, high };
  });
}

function checkPaired(first: CrossValidation, second: CrossValidation): void {
  const [a, b] = [first.predictions, second.predictions];
  const isSame =
    first.folds.length === second.folds.length &&
    a.rows.length === b.rows.length &&
    a.rows.every(
      (row, at) =>
        row === b.rows[at] &&
        a.truth[at] === b.truth[at] &&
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

function* bootstrapDifferences(
  first: CrossValidation,
  second: CrossValidation,
  settings: Settings,
): Routine<Record<string, Comparison>> {
  const outcomes = [first, second].map(outcomeOf);
  yield;
  const units = yield* unitsOf(first, outcomes[0]);
  const names = Object.keys(first.metrics);
  const [ours, theirs] = yield* resampleScores(
    outcomes,
    Object.values(first.metrics),
    units,
    settings,
  );
  const tail = tailShare(settings.level, units);
  return mapNamed(first.metrics, (_, name) => {
    const index = names.indexOf(name);
    const differences = defined(ours[index].map((score, sample) => score - theirs[index][sample]));
    const sides = [-1, 1].map(
      (sign) => differences.filter((difference) => sign * difference >= 0).length,
    );
    const share = (Math.min(...sides) + 1) / (differences.length + 1);
    const estimate = first.pooled[name] - second.pooled[name];
    return { ...percentiles(estimate, differences, tail), pValue: pValueOf(share, units) };
  });
}

/** For each metric, how much the first of two cross-validations on the same folds scores above the second. */
export async function compareModels<Name extends string>(
  first: CrossValidation<Label, Name>,
  second: CrossValidation<Label, NoInfer<Name>>,
  { signal, onProgress, ...options }: IntervalOptions = {},
): Promise<Record<Name, Comparison>> {
  for (const result of [first, second]) checkResult("compareModels", result);
  checkPaired(first, second);
  const settings = resolveOptions("compareModels", RULES, options);
  if (settings.method === "bootstrap") {
    return runAsync(bootstrapDifferences(first, second, settings), { signal, onProgress });
  }
  return mapNamed(first.metrics, (_, name) => {
    const differences = first.folds.map(
      ({ scores }, fold) => scores[name] - second.folds[fold].scores[name],
    );
    return correctedT(differences, first.folds, settings.level);
  });
}
