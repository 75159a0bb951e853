import { message, SepalError, show } from "@sepal/linalg";
import { type OptionRules, resolveOptions } from "@sepal/linalg/options";
import type { Estimator } from "@sepal/models";
import { type BlendedDetails, fitsOf, type SameTask } from "@sepal/models/internal";
import type { MetricLike } from "../metrics/metric.js";
import { poolOutcomes } from "../metrics/outcome.js";
import { searchRules } from "../search/search.js";
import { sum } from "../stats/summary.js";
import { evaluationOf, scorerFor } from "../tasks/tasks.js";
import { checkEstimator, metaEstimator, withFindings } from "../validate/meta-estimator.js";
import { countSplits, foldsOf } from "../validate/splits.js";
import { WarningLog } from "../validate/warning-log.js";
import { blendOf, emptyBag, fillBags } from "./bag.js";
import { chooseWeights } from "./blend-weights.js";
import { INNER_FOLD_RULES, type InnerFoldOptions } from "./inner-folds.js";

export interface BlendOptions extends InnerFoldOptions {
  /**
   * What the weights are chosen by.
   * @default logLoss(), or rmse() for regressors
   */
  readonly metric?: MetricLike | null;
}

export interface BlendDetails extends BlendedDetails {
  /** The weight of each member that was given, in order. Saving leaves this out. */
  readonly weights: number[];
}

/**
 * Fits each member on each fold, and averages them with the weights that predict the folds best.
 * Nothing is fitted again on all rows: the folds' models together have seen them all.
 */
export function blend<Member extends Estimator>(
  members: readonly Member[],
  options?: BlendOptions,
): SameTask<Member, BlendDetails> {
  if (!Array.isArray(members) || members.length === 0) {
    throw new SepalError(
      "invalid-option",
      `blend takes an array of estimators, not ${show(members)}.`,
    );
  }
  const { task } = checkEstimator(members[0], "blend's first member");
  const estimators = members.map((member, index) =>
    checkEstimator(member, `blend's member ${index + 1}`, task.name),
  );
  const known: OptionRules<BlendOptions> = { ...INNER_FOLD_RULES, metric: searchRules().metric };
  const { cv, seed, ...resolved } = resolveOptions("blend", known, options);
  const metric = scorerFor(task, resolved.metric ?? evaluationOf(task).loss());
  const fits = countSplits("blend", cv) * sum(estimators.map(fitsOf));

  return metaEstimator("blend", estimators, fits, function* (data) {
    const log = new WarningLog("While fitting the members");
    const bags = estimators.map(emptyBag);
    yield* fillBags(data, estimators, foldsOf(data, cv, log.warn, seed), bags);
    for (const [index, { error }] of bags.entries()) {
      if (error)
        throw new SepalError(
          error.code,
          message`In member ${index + 1}: ${error.parts}`,
          error.details,
        );
    }
    const weights = yield* chooseWeights(
      bags.map(({ outcomes }) => poolOutcomes(outcomes)),
      metric,
    );
    for (const [index, { warnings }] of bags.entries())
      if (weights[index] > 0) warnings.forEach(log.warn);
    return withFindings(yield* blendOf(data, bags, weights), log.list(0), { weights });
  }) as SameTask<Member, BlendDetails>;
}
