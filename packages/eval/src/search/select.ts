// Choosing among candidates by cross-validation, however they were listed.
import { show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { type FitFailure, type OptionRules, type Routine, rules } from "@sepal/models/contract";
import { accuracy } from "../metrics/agreement.js";
import { ignore, type MetricLike, type Scorer, toScorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import type { Split } from "../split/splitter.js";
import { defined, mean } from "../stats/summary.js";
import {
  type Estimator,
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

export interface Candidate<Params> {
  readonly params: Params;
  readonly estimator: Estimator;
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

/** One candidate's standing, which fills in as its trials finish. */
interface Entry {
  score: number;
  readonly foldScores: number[];
  outcomes: Outcome[];
  failure?: FitFailure;
}

/** Options as a message shows them. */
export function showParams(params: unknown): string {
  const entries = Object.entries(params as object);
  return `{ ${showList(entries, ([name, value]) => `${name}: ${value?.kind ?? show(value)}`)} }`;
}

/** 1 for the best. Equal scores share the best of their ranks, and NaN comes after all others. */
export function ranksOf(scores: readonly number[], { higherIsBetter }: Scorer): number[] {
  const sorted = defined(scores).sort((a, b) => (higherIsBetter ? b - a : a - b));
  const ranks = new Map<number, number>();
  for (let place = sorted.length; place > 0; place--) ranks.set(sorted[place - 1], place);
  return scores.map((score) => ranks.get(score) ?? sorted.length + 1);
}

/** The index of the first of the best scores, or -1 if all are NaN. */
export function indexOfBest(scores: readonly number[], { higherIsBetter }: Scorer): number {
  const values = defined(scores);
  if (values.length === 0) return -1;
  return scores.indexOf(
    values.reduce((a, b) => (higherIsBetter ? Math.max(a, b) : Math.min(a, b))),
  );
}

function judge<Params>(
  candidates: readonly Candidate<Params>[],
  entries: readonly Entry[],
  metric: Scorer,
  warnings: string[],
): Verdict<Params> | Failed {
  const scores = entries.map(({ score }) => score);
  const best = indexOfBest(scores, metric);
  const failed = entries.findIndex(({ failure }) => failure);
  const failure = entries[failed]?.failure;
  const example = failure && `${showParams(candidates[failed].params)}: ${failure.message}`;
  if (best < 0) {
    const message = failure
      ? `No candidate could be scored. The first to fail was ${example}`
      : `No candidate has a defined ${metric.name} to be chosen by. ${warnings.join(" ")}`.trim();
    return { failure: { code: failure?.code ?? "fit-failed", message } };
  }
  if (failure) {
    const count = entries.filter((entry) => entry.failure).length;
    warnings.unshift(
      `${count} of ${entries.length} candidates failed and rank last, such as ${example}`,
    );
  }
  return {
    winner: candidates[best].estimator,
    bestParams: candidates[best].params,
    bestScore: scores[best],
    warnings,
    results: () =>
      ranksOf(scores, metric).map((rank, index) => {
        const { score, foldScores, failure } = entries[index];
        const { params } = candidates[index];
        return { params, score, rank, foldScores, ...(failure && { error: failure.message }) };
      }),
  };
}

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
    const log = new WarningLog();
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
      const warnings = log.list(nSplits).map((warning) => `While comparing candidates. ${warning}`);
      return judge(candidates, entries, metric, warnings);
    }

    return { trials: trials(), conclude };
  }

  const winnerFits = costs.reduce((a, b) => Math.max(a, b));
  return { fits: nSplits * costs.reduce((a, b) => a + b) + winnerFits, begin };
}
