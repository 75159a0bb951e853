import { SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions, rules } from "@sepal/linalg/options";
import { type Classifier, type ThresholdedDetails, thresholded } from "@sepal/models";
import { type Routine, within } from "@sepal/models/contract";
import { fitsOf } from "@sepal/models/internal";
import { balancedAccuracy } from "../metrics/agreement.js";
import { type ClassOutcome, positiveCode } from "../metrics/class-outcome.js";
import { type MetricLike, POSITIVE_RULE, type PositiveOption } from "../metrics/metric.js";
import { scorerFor } from "../tasks/tasks.js";
import { checkEstimator, metaEstimator } from "../validate/meta-estimator.js";
import { outOfFold } from "../validate/out-of-fold.js";
import { countSplits } from "../validate/splits.js";
import { chooseThreshold, DEFAULT_THRESHOLDS } from "./choose-threshold.js";
import { ranksOfScores, type Selection } from "./ranking.js";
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
    thresholds: [
      rules.either(rules.integer(2), rules.listOf(rules.between(0, 1), 1)),
      DEFAULT_THRESHOLDS,
    ],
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
    const { thresholds, scores, best } = yield* chooseThreshold(
      pooled,
      code,
      metric,
      options.thresholds,
    );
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
