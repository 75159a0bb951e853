import { SepalError, show } from "@sepal/linalg";
import { type ThresholdedDetails, thresholded } from "@sepal/models";
import {
  decideAtThreshold,
  type FitFailure,
  type OptionRules,
  type Routine,
  resolveOptions,
  rules,
} from "@sepal/models/contract";
import { balancedAccuracy } from "../metrics/agreement.js";
import {
  ignore,
  type MetricLike,
  POSITIVE_RULE,
  type PositiveOption,
  toScorer,
} from "../metrics/metric.js";
import { type Outcome, positiveCode } from "../metrics/outcome.js";
import { levelsOf, valuesByRank } from "../stats/levels.js";
import {
  checkEstimator,
  type Estimator,
  type Failed,
  fitsOf,
  type Tuning,
  trialsOnSplits,
  type Verdict,
} from "../validate/plan.js";
import { poolOutcomes } from "../validate/pooling.js";
import { countSplits, type Study, splitRows } from "../validate/study.js";
import { WarningLog } from "../validate/warning-log.js";
import { Search } from "./search.js";
import { type SearchOptions, searchRules } from "./select.js";
import { indexOfBest, placesOf } from "./standing.js";

export interface TuneThresholdOptions extends Pick<SearchOptions, "cv">, PositiveOption {
  /**
   * What to choose by: a metric of labels. Its positive class serves where `positive` is not given.
   * @default balancedAccuracy()
   */
  readonly metric?: MetricLike;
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
  { truth, probabilities }: Outcome,
  positive: number,
  most: number,
): number[] {
  const scores = probabilities.column(positive);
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
  estimator: Estimator,
  given?: TuneThresholdOptions,
): Search<ThresholdParams, ThresholdedDetails> {
  checkEstimator(estimator, "tuneThreshold's estimator");
  const { aggregate: _, ...shared } = searchRules(balancedAccuracy());
  const known: OptionRules<TuneThresholdOptions> = {
    ...shared,
    positive: POSITIVE_RULE,
    thresholds: [rules.either(rules.integer(2), rules.listOf(rules.between(0, 1), 1)), 100],
  };
  const options = resolveOptions("tuneThreshold", known, given);
  const nSplits = countSplits("tuneThreshold", options.cv);
  const metric = toScorer(options.metric);
  if (metric.needs !== "labels") {
    throw new SepalError(
      "invalid-option",
      `tuneThreshold cannot choose by ${metric.name}, which no threshold changes. Use a metric of labels, such as f1().`,
    );
  }

  function* choose(
    pooled: Outcome,
    warnings: string[],
  ): Routine<Verdict<ThresholdParams> | Failed> {
    const code = positiveCode("tuneThreshold", pooled, options.positive ?? metric.positive);
    if (!pooled.truth.includes(code)) {
      const subject = code < 0 ? "the positive class" : `class ${show(pooled.classes[code])}`;
      return {
        failure: {
          code: "invalid-input",
          message: `tuneThreshold has no row of ${subject} to choose by.`,
        },
      };
    }
    const { thresholds: asked } = options;
    const distance = (threshold: number): number => Math.abs(threshold - USUAL_THRESHOLD);
    const listed = typeof asked === "number" ? thresholdsWorthTrying(pooled, code, asked) : asked;
    const thresholds = [...new Set(listed)].sort((a, b) => distance(a) - distance(b));
    const scores: number[] = [];
    for (const threshold of thresholds) {
      yield;
      const predicted = decideAtThreshold(pooled.probabilities, code, threshold);
      scores.push(metric.score({ ...pooled, predicted }, ignore));
    }
    const best = indexOfBest(scores, metric);
    if (best < 0) {
      return {
        failure: {
          code: "fit-failed",
          message: `No threshold has a defined ${metric.name} to be chosen by.`,
        },
      };
    }
    const threshold = thresholds[best];
    const positive = pooled.classes[code];
    return {
      winner: estimator,
      wrap: (spec) => thresholded({ estimator: spec, threshold, positive }),
      bestParams: { threshold },
      bestScore: scores[best],
      warnings,
      results: () =>
        placesOf(scores, metric)
          .map((rank, at) => ({
            params: { threshold: thresholds[at] },
            score: scores[at],
            rank,
            foldScores: [],
          }))
          .sort((a, b) => a.params.threshold - b.params.threshold),
    };
  }

  function begin(study: Study, rows?: Int32Array): Tuning<ThresholdParams> {
    const log = new WarningLog("While tuning the threshold");
    const outcomes: Outcome[] = [];
    let failure: FitFailure | undefined;
    const splits = splitRows(study, options.cv, rows, log.warn);
    return {
      trials: trialsOnSplits(splits, [estimator], (result, { fold }) => {
        if ("failure" in result) failure ??= result.failure;
        else {
          result.warnings.forEach(log.inFold(fold));
          outcomes.push(result.outcome);
        }
      }),
      *conclude() {
        return failure ? { failure } : yield* choose(poolOutcomes(outcomes), log.list(nSplits));
      },
    };
  }

  return new Search({ fits: (nSplits + 1) * fitsOf(estimator), begin });
}
