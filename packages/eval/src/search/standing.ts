// Who wins a search, once every candidate has its score.
import { show, showList } from "@sepal/linalg";
import type { FitFailure } from "@sepal/models/contract";
import type { Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { defined } from "../stats/summary.js";
import type { Estimator, Failed, Verdict } from "../validate/plan.js";

export interface Candidate<Params> {
  readonly params: Params;
  readonly estimator: Estimator;
}

/** One candidate's standing, which fills in as its trials finish. */
export interface Entry {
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
export function placesOf(scores: readonly number[], { higherIsBetter }: Scorer): number[] {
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

export function judge<Params>(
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
      placesOf(scores, metric).map((rank, index) => {
        const { score, foldScores, failure } = entries[index];
        const { params } = candidates[index];
        return { params, score, rank, foldScores, ...(failure && { error: failure.message }) };
      }),
  };
}
