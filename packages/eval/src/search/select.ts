// Choosing among candidates by cross-validation, however they were listed.
import type { Label } from "@sepal/models";
import { type OptionRules, type Routine, rules } from "@sepal/models/contract";
import { accuracy } from "../metrics/agreement.js";
import { ignore, type MetricLike, toScorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import type { Split } from "../split/splitter.js";
import { mean } from "../stats/summary.js";
import {
  type Failed,
  fitsOf,
  type Plan,
  type Trial,
  type Tuning,
  trialsOnSplits,
  type Verdict,
} from "../validate/plan.js";
import { poolOutcomes } from "../validate/pooling.js";
import {
  type CrossValidator,
  countSplits,
  DEFAULT_FOLDS,
  type Study,
  splitRows,
} from "../validate/study.js";
import { WarningLog } from "../validate/warning-log.js";
import { type Candidate, type Entry, judge } from "./standing.js";

export interface SearchOptions {
  /**
   * A splitter, or a number of folds: stratified ones, or by group where there are `groups`.
   * @default 5
   */
  readonly cv?: CrossValidator;
  /**
   * What to choose by.
   * @default accuracy()
   */
  readonly metric?: MetricLike;
  /**
   * Whether a candidate's score is the mean of its folds' scores, or one score over all their
   * predictions. "pooled" is steadier where a fold has only a few positive rows.
   * @default "mean"
   */
  readonly aggregate?: "mean" | "pooled";
}

/** `countSplits` and `toScorer` check these two, with fuller messages than a rule's. */
function checkedLater<Value>(): rules.Rule<Value> {
  return rules.rule("given", () => true);
}

export function searchRules(metric: MetricLike<Label> = accuracy()): OptionRules<SearchOptions> {
  return {
    cv: [checkedLater(), DEFAULT_FOLDS],
    metric: [checkedLater(), metric],
    aggregate: [rules.oneOf("mean", "pooled"), "mean"],
  };
}

/** Probabilities that may wait to be pooled. Past this, candidates take turns over the folds. */
const WAITING_CELLS = 2 ** 24;

/** The plan of a search that tries every candidate on the same folds and takes the first best. */
export function selectionPlan<Params>(
  owner: string,
  candidates: readonly Candidate<Params>[],
  { cv, aggregate, ...options }: Required<SearchOptions>,
): Plan<Params> {
  const metric = toScorer(options.metric);
  const nSplits = countSplits(owner, cv);
  const estimators = candidates.map(({ estimator }) => estimator);
  const costs = estimators.map(fitsOf);
  const isPooled = aggregate === "pooled";

  function begin(study: Study, rows?: Int32Array): Tuning<Params> {
    const log = new WarningLog("While comparing candidates");
    const entries = candidates.map(
      (): Entry => ({ score: Number.NaN, foldScores: [], outcomes: [] }),
    );

    function record(entry: Entry, outcome: Outcome, fold: number): void {
      entry.foldScores.push(metric.score(outcome, isPooled ? ignore : log.inFold(fold)));
      if (isPooled) entry.outcomes.push(outcome);
      if (fold < nSplits - 1 || entry.failure) return;
      entry.score = isPooled
        ? metric.score(poolOutcomes(entry.outcomes), log.warn)
        : mean(entry.foldScores);
    }

    function* trials(): Generator<Trial> {
      let splits: Iterable<Split> = splitRows(study, cv, rows, log.warn);
      const { labels, classes } = study.data;
      const mostCells = (rows ?? labels).length * nSplits * classes.length;
      const turn = isPooled ? Math.ceil(WAITING_CELLS / mostCells) : candidates.length;
      if (turn < candidates.length) splits = [...splits];
      for (let first = 0; first < candidates.length; first += turn) {
        yield* trialsOnSplits(splits, estimators.slice(first, first + turn), (result, at) => {
          const entry = entries[first + at.index];
          if ("failure" in result) {
            entry.failure ??= result.failure;
            entry.foldScores.push(Number.NaN);
          } else {
            for (const warning of result.warnings) log.inFold(at.fold)(warning);
            record(entry, result.outcome, at.fold);
          }
          if (at.fold === nSplits - 1) entry.outcomes = [];
        });
      }
    }

    function* conclude(): Routine<Verdict<Params> | Failed> {
      yield;
      return judge(candidates, entries, metric, log.list(nSplits));
    }

    return { trials: trials(), conclude };
  }

  const winnerFits = costs.reduce((a, b) => Math.max(a, b));
  return { fits: nSplits * costs.reduce((a, b) => a + b) + winnerFits, begin };
}
