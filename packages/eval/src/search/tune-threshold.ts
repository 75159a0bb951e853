import { SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { type Classifier, type ThresholdedDetails, thresholded } from "@sepal/models";
import { type Routine, within } from "@sepal/models/contract";
import { decideAtThreshold, fitsOf } from "@sepal/models/internal";
import { balancedAccuracy } from "../metrics/agreement.js";
import { type ClassOutcome, positiveCode } from "../metrics/class-outcome.js";
import { ignore, type MetricLike, POSITIVE_RULE, type PositiveOption } from "../metrics/metric.js";
import { levelsOf, valuesByRank } from "../stats/levels.js";
import { scorerFor } from "../tasks/tasks.js";
import { checkEstimator, metaEstimator } from "../validate/meta-estimator.js";
import { outOfFold } from "../validate/out-of-fold.js";
import { countSplits } from "../validate/splits.js";
import { indexOfBest, ranksOfScores, type Selection } from "./ranking.js";
import { fitWinner, type Search, type SearchOptions, searchRules } from "./search.js";

export interface TuneThresholdOptions extends Pick<SearchOptions, "cv">, PositiveOption {
  /**
   * What to choose by: a metric of labels. Its positive class serves where `positive` is not given.
   * @default balancedAccuracy()
   */
  readonly metric?: MetricLike | null;
  /**
   * The thresholds to try, or the most to draw up from the out-of-fold probabilities.
   * @default 100
   */
  readonly thresholds?: number | readonly number[];
}

interface ThresholdParams {
  readonly threshold: number;
}

const USUAL_THRESHOLD = 0.5;

/**
 * Lowering a threshold pays only when it passes a positive row, so the ones worth trying lie just
 * below those: halfway to the next probability. Even steps would miss a rare class's narrow range.
 */
function thresholdsWorthTrying(
  { truth, outputs }: ClassOutcome,
  positive: number,
  most: number,
): number[] {
  const scores = outputs.column(positive);
  const levels = levelsOf(scores);
  const values = valuesByRank(scores, levels);
  const ranks = [...new Set(levels.ranks.filter((_, row) => truth[row] === positive).sort())];
  const count = Math.min(most, ranks.length);
  const belowPositives = Array.from({ length: count }, (_, step) => {
    const rank = ranks[Math.round((step * (ranks.length - 1)) / Math.max(1, count - 1))];
    const halfway = (values[rank - 1] + values[rank]) / 2;
    // Between neighbouring doubles, halfway may round down and so flag the lower row too.
    return halfway > values[rank - 1] ? halfway : values[rank];
  });
  return [...belowPositives, (values[levels.count] + 1) / 2, USUAL_THRESHOLD];
}

/**
 * An estimator that picks its threshold by the pooled out-of-fold predictions of inner folds. Its
 * fit is a `thresholded` model, which is saved with the threshold. Of equal ones, that nearest 0.5 wins.
 */
export function tuneThreshold(
  estimator: Classifier,
  given?: TuneThresholdOptions,
): Search<ThresholdParams, Classifier<ThresholdedDetails>> {
  const { task } = checkEstimator(estimator, "tuneThreshold's estimator", "classification");
  const { aggregate: _, ...shared } = searchRules(balancedAccuracy());
  const known: OptionRules<TuneThresholdOptions> = {
    ...shared,
    positive: POSITIVE_RULE,
    thresholds: [rules.either(rules.integer(2), rules.listOf(rules.between(0, 1), 1)), 100],
  };
  const options = resolveOptions("tuneThreshold", known, given);
  const nSplits = countSplits("tuneThreshold", options.cv);
  const metric = scorerFor(task, options.metric);
  if (metric.needs === "probabilities") {
    throw new SepalError(
      "invalid-option",
      `tuneThreshold cannot choose by ${metric.name}, which no threshold changes. Use a metric of labels, such as f1().`,
    );
  }

  function* choose(pooled: ClassOutcome, warnings: string[]): Routine<Selection> {
    const code = positiveCode("tuneThreshold", pooled, options.positive ?? metric.positive);
    if (!pooled.truth.includes(code)) {
      const subject = code < 0 ? "the positive class" : `class ${show(pooled.classes[code])}`;
      throw new SepalError("invalid-input", `tuneThreshold has no row of ${subject} to choose by.`);
    }
    const { thresholds: asked } = options;
    const distance = (threshold: number): number => Math.abs(threshold - USUAL_THRESHOLD);
    const listed = typeof asked === "number" ? thresholdsWorthTrying(pooled, code, asked) : asked;
    const thresholds = [...new Set(listed)].sort((a, b) => distance(a) - distance(b));
    const scores: number[] = [];
    for (const threshold of thresholds) {
      yield;
      const predicted = decideAtThreshold(pooled.outputs, code, threshold);
      scores.push(metric.score({ ...pooled, predicted }, ignore));
    }
    const best = indexOfBest(scores, metric);
    if (best < 0) {
      throw new SepalError(
        "fit-failed",
        `No threshold has a defined ${metric.name} to be chosen by.`,
      );
    }
    const threshold = thresholds[best];
    const positive = pooled.classes[code];
    return {
      winner: thresholded({ estimator, threshold, positive }),
      bestParams: { threshold },
      bestScore: scores[best],
      warnings,
      results: () =>
        ranksOfScores(scores, metric)
          .map((rank, at) => ({
            params: { threshold: thresholds[at] },
            score: scores[at],
            rank,
            foldScores: [],
          }))
          .sort((a, b) => a.params.threshold - b.params.threshold),
    };
  }

  const lastShare = 1 / (nSplits + 1);
  return metaEstimator(
    "tuneThreshold",
    [estimator],
    (nSplits + 1) * fitsOf(estimator),
    function* (data) {
      const predicting = outOfFold(data, estimator, options, "While tuning the threshold");
      const { outcome, warnings } = yield* within(0, 1 - lastShare, predicting);
      return yield* fitWinner(data, yield* choose(outcome as ClassOutcome, warnings), lastShare);
    },
  ) as Search<ThresholdParams, Classifier<ThresholdedDetails>>;
}
