// Choosing among candidates by cross-validation, however they were listed.
import { SepalError } from "@sepal/linalg";
import { type OptionRules, type Rule, rules } from "@sepal/linalg/options";
import type { Classifier, Estimator, Predictor } from "@sepal/models";
import { type Routine, type TrainingSet, within } from "@sepal/models/contract";
import {
  type DetailsOf,
  fitsOf,
  fromFailure,
  type SameTask,
  trainAsJob,
} from "@sepal/models/internal";
import { ignore, type MetricLike, type Scorer } from "../metrics/metric.js";
import { type Outcome, poolOutcomes } from "../metrics/outcome.js";
import { mean, sum } from "../stats/summary.js";
import { scorerFor } from "../tasks/tasks.js";
import { fitOnFolds } from "../validate/fit-on-folds.js";
import { type Choice, choiceOf, metaEstimator, withFindings } from "../validate/meta-estimator.js";
import { type CrossValidator, countSplits, DEFAULT_FOLDS, foldsOf } from "../validate/splits.js";
import { WarningLog } from "../validate/warning-log.js";
import {
  type Candidate,
  type CandidateResult,
  chooseBest,
  type Entry,
  type Selection,
  showParams,
} from "./ranking.js";

export interface SearchOptions {
  /**
   * A splitter, or a number of folds: by group where there are `groups`, and else stratified by class.
   * @default 5
   */
  readonly cv?: CrossValidator;
  /**
   * What to choose by.
   * @default accuracy(), or rmse() for regressors
   */
  readonly metric?: MetricLike | null;
  /**
   * Whether a candidate's score is the mean of its folds' scores, or one score over all their
   * predictions. "pooled" is steadier where a fold has only a few positive rows.
   * @default "mean"
   */
  readonly aggregate?: "mean" | "pooled";
}

/** What the model that a search gives has beyond an ordinary one. Saving leaves these out. */
export interface SearchDetails<Params> extends Omit<Choice<Params>, "spec"> {
  /** Every candidate, in the order in which they were listed. */
  readonly results: CandidateResult<Params>[];
}

/**
 * An estimator that makes a choice on inner folds of its training rows, then fits the winner on all
 * of them. Cross-validating it is nested cross-validation. `Made` is the type of its candidates.
 */
export type Search<Params = unknown, Made = Classifier> = SameTask<
  Made,
  DetailsOf<Made> & SearchDetails<Params>
>;

/** `countSplits` and `scorerFor` check these two, with fuller messages than a rule's. */
function checkedLater<Value>(): Rule<Value> {
  return rules.rule("given", () => true);
}

export function searchRules(metric: MetricLike | null = null): OptionRules<SearchOptions> {
  return {
    cv: [checkedLater(), DEFAULT_FOLDS],
    metric: [checkedLater(), metric],
    aggregate: [rules.oneOf("mean", "pooled"), "mean"],
  };
}

/** Outputs that may wait to be pooled. Past this, candidates take turns over the folds. */
const WAITING_CELLS = 2 ** 24;

/** Tries every candidate on the same folds. */
function* scoreCandidates(
  data: TrainingSet,
  estimators: readonly Estimator[],
  { cv, aggregate }: Required<SearchOptions>,
  metric: Scorer,
  log: WarningLog,
): Routine<Entry[]> {
  const isPooled = aggregate === "pooled";
  const entries = estimators.map((): Entry => ({ score: Number.NaN, foldScores: [] }));
  let folds = foldsOf(data, cv, log.warn);
  const mostCells = data.features.rows * folds.count * data.task.outputWidth(data);
  const turn = isPooled ? Math.ceil(WAITING_CELLS / mostCells) : estimators.length;
  if (turn < estimators.length) folds = { ...folds, splits: [...folds.splits] };

  for (let first = 0; first < estimators.length; first += turn) {
    const taking = estimators.slice(first, first + turn);
    const outcomes = taking.map((): Outcome[] => []);
    const fitting = fitOnFolds(data, taking, folds, (result, { index, fold }) => {
      const entry = entries[first + index];
      if ("failure" in result) {
        entry.error ??= fromFailure(result.failure) as SepalError;
        entry.foldScores.push(Number.NaN);
        return;
      }
      for (const warning of result.warnings) log.inFold(fold)(warning);
      entry.foldScores.push(metric.score(result.outcome, isPooled ? ignore : log.inFold(fold)));
      if (isPooled) outcomes[index].push(result.outcome);
      if (fold < folds.count - 1 || entry.error) return;
      entry.score = isPooled
        ? metric.score(poolOutcomes(outcomes[index].splice(0)), log.warn)
        : mean(entry.foldScores);
    });
    yield* within(first / estimators.length, (first + taking.length) / estimators.length, fitting);
  }
  return entries;
}

/** Fits what a search chose on all its rows, which is the last `share` of its work. */
export function* fitWinner(
  data: TrainingSet,
  selection: Selection,
  share: number,
): Routine<Predictor> {
  const { winner, bestParams, bestScore, warnings } = selection;
  const model = yield* within(1 - share, 1, trainAsJob(winner, data));
  const inner = choiceOf(model);
  let results: CandidateResult[] | undefined;
  return withFindings(model, warnings, {
    bestParams,
    bestScore,
    ...(inner && { inner }),
    // Built only when read, as nested evaluation has no use for it.
    get results() {
      results ??= selection.results();
      return results;
    },
  });
}

/** A search that tries every candidate on the same folds and takes the first best. */
export function searchAmong(
  kind: string,
  candidates: readonly Candidate[],
  options: Required<SearchOptions>,
): Estimator {
  const estimators = candidates.map(({ estimator }) => estimator);
  const [{ task }] = estimators;
  const other = candidates.find(({ estimator }) => estimator.task !== task);
  if (other) {
    throw new SepalError(
      "invalid-option",
      `${kind} cannot compare classifiers with regressors, and ${showParams(other.params)} is not for ${task.name} as the first candidate is.`,
    );
  }
  const metric = scorerFor(task, options.metric);
  const nSplits = countSplits(kind, options.cv);
  const costs = estimators.map(fitsOf);
  const lastFits = costs.reduce((most, cost) => Math.max(most, cost));
  const fits = nSplits * sum(costs) + lastFits;
  const lastShare = lastFits / fits;
  return metaEstimator(kind, estimators, fits, function* (data) {
    const log = new WarningLog("While comparing candidates");
    const entries = yield* within(
      0,
      1 - lastShare,
      scoreCandidates(data, estimators, options, metric, log),
    );
    return yield* fitWinner(
      data,
      chooseBest(candidates, entries, metric, log.list(nSplits)),
      lastShare,
    );
  });
}
