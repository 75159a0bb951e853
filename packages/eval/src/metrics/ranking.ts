// Metrics of the order in which scores put the rows. No threshold is chosen.
import { show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import type { Warn } from "@sepal/models/contract";
import { type Levels, levelsOf } from "../stats/levels.js";
import { type ClassOutcome, positiveCode, type Scores } from "./class-outcome.js";
import { type Metric, POSITIVE_RULE, type PositiveOption, probabilityMetric } from "./metric.js";
import { averageOver } from "./precision-recall.js";

export interface RankingOptions extends PositiveOption {
  /**
   * With more than two classes and no `positive`, each is scored against the rest. "macro" is the
   * mean of those scores, and "weighted" weighs it by the classes' rows.
   * @default "macro"
   */
  readonly average?: "macro" | "weighted";
}

/** The weight of positive and of negative rows at each distinct score. */
interface Ranking {
  /** Place 1 is the highest score. Place 0 has no rows, and stands for a threshold above all. */
  readonly positive: Float64Array;
  readonly negative: Float64Array;
  readonly positives: number;
  readonly negatives: number;
}

/** A bootstrap changes only the weights, so its thousand samples share one sort for each class. */
const sortedOnce = new WeakMap<ClassOutcome, Levels[]>();

function levelsFor({ outputs, resampled }: ClassOutcome, code: number): Levels {
  if (!resampled) return levelsOf(outputs.column(code));
  const known = sortedOnce.get(resampled.from as ClassOutcome) ?? [];
  sortedOnce.set(resampled.from as ClassOutcome, known);
  known[code] ??= levelsFor(resampled.from as ClassOutcome, code);
  return known[code];
}

export function rankingOf(
  { truth, weights }: ClassOutcome,
  code: number,
  { ranks, count }: Levels,
): Ranking {
  const places = count + 1;
  // Negative weights, then positive ones: an offset in place of a branch that cannot be predicted.
  const totals = new Float64Array(2 * places);
  for (let row = 0; row < truth.length; row++) {
    totals[Number(truth[row] === code) * places + places - ranks[row]] += weights
      ? weights[row]
      : 1;
  }
  let negatives = 0;
  let positives = 0;
  for (let place = 1; place < places; place++) {
    negatives += totals[place];
    positives += totals[places + place];
  }
  return {
    negative: totals.subarray(0, places),
    positive: totals.subarray(places),
    positives,
    negatives,
  };
}

/** The share of pairs of a positive and a negative row that are in order, with ties as half. */
function areaUnderRoc({ positive, negative, positives, negatives }: Ranking): number {
  let ordered = 0;
  for (let place = 1, above = 0; place < positive.length; place++) {
    ordered += negative[place] * (above + positive[place] / 2);
    above += positive[place];
  }
  return ordered / (positives * negatives);
}

/** The mean, over the positive rows, of the precision at each one's score. */
function meanPrecision({ positive, negative, positives }: Ranking): number {
  let total = 0;
  for (let place = 1, found = 0, flagged = 0; place < positive.length; place++) {
    found += positive[place];
    flagged += positive[place] + negative[place];
    if (flagged > 0) total += (positive[place] * found) / flagged;
  }
  return total / positives;
}

const RULES: OptionRules<RankingOptions> = {
  positive: POSITIVE_RULE,
  average: [rules.oneOf("macro", "weighted"), "macro"],
};

function rankingMetric(
  name: string,
  area: (ranking: Ranking) => number,
  given: RankingOptions | undefined,
): Metric<Scores> {
  const { positive, average } = resolveOptions(name, RULES, given);

  function classesToScore(outcome: ClassOutcome): number[] {
    const { classes } = outcome;
    if (positive === null && classes.length !== 2) return [...classes.keys()];
    // The two classes have the same ROC area, so it needs neither to be named.
    const isEither = positive === null && area === areaUnderRoc;
    return [isEither ? 1 : positiveCode(name, outcome, positive)];
  }

  return probabilityMetric({ name, positive }, (outcome: ClassOutcome, warn: Warn) => {
    const scores: number[] = [];
    const supports: number[] = [];
    for (const code of classesToScore(outcome)) {
      const ranking = code < 0 ? undefined : rankingOf(outcome, code, levelsFor(outcome, code));
      const score = ranking ? area(ranking) : Number.NaN;
      if (!ranking || Number.isNaN(score)) {
        const isLone = !ranking?.negatives || outcome.classes.length === 2;
        const reason = isLone
          ? "only one class is among the rows"
          : `no row is of class ${show(outcome.classes[code])}`;
        warn(`${name} is undefined (NaN), as ${reason}.`);
        return Number.NaN;
      }
      scores.push(score);
      supports.push(ranking.positives);
    }
    return averageOver(scores, supports, scores.length > 1 ? average : "macro");
  });
}

/** The chance that a positive row scores above a negative one. NaN unless both kinds are present. */
export function rocAuc(options?: RankingOptions): Metric<Scores> {
  return rankingMetric("rocAuc", areaUnderRoc, options);
}

/** The area under the precision-recall curve, step by step. NaN where no row is positive. */
export function averagePrecision(options?: RankingOptions): Metric<Scores> {
  return rankingMetric("averagePrecision", meanPrecision, options);
}
