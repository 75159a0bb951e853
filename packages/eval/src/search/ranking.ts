// Who wins a search, once every candidate has its score.
import { SepalError, show, showList } from "@sepal/linalg";
import type { Estimator } from "@sepal/models";
import type { Scorer } from "../metrics/metric.js";
import { defined } from "../stats/summary.js";

export interface Candidate<Params = unknown> {
  readonly params: Params;
  readonly estimator: Estimator;
}

/** One candidate's scores, which fill in as its fits finish. */
export interface Entry {
  score: number;
  readonly foldScores: number[];
  error?: SepalError;
}

/** How one candidate of a search did. */
export interface CandidateResult<Params = unknown> {
  readonly params: Params;
  /** What candidates were chosen by: the mean over folds, or the pooled score. NaN if it failed. */
  readonly score: number;
  /** 1 for the best. Equal scores share a rank, and a failed candidate is last. */
  readonly rank: number;
  readonly foldScores: readonly number[];
  /** Why it could not be fitted. */
  readonly error?: string;
}

export interface Selection {
  readonly winner: Estimator;
  readonly bestParams: unknown;
  readonly bestScore: number;
  readonly warnings: readonly string[];
  results(): CandidateResult[];
}

/** Options as a message shows them. */
export function showParams(params: unknown): string {
  const entries = Object.entries(params as object);
  return `{ ${showList(entries, ([name, value]) => `${name}: ${value?.kind ?? show(value)}`)} }`;
}

/** 1 for the best. Equal scores share the best of their ranks, and NaN comes after all others. */
export function ranksOfScores(scores: readonly number[], { higherIsBetter }: Scorer): number[] {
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

export function chooseBest(
  candidates: readonly Candidate[],
  entries: readonly Entry[],
  metric: Scorer,
  warnings: string[],
): Selection {
  const scores = entries.map(({ score }) => score);
  const best = indexOfBest(scores, metric);
  const failed = entries.findIndex(({ error }) => error);
  const error = entries[failed]?.error;
  const example = error && `${showParams(candidates[failed].params)}: ${error.message}`;
  if (best < 0) {
    const message = error
      ? `No candidate could be scored. The first to fail was ${example}`
      : `No candidate has a defined ${metric.name} to be chosen by. ${warnings.join(" ")}`.trim();
    throw new SepalError(error?.code ?? "fit-failed", message, error?.details);
  }
  if (error) {
    const count = entries.filter((entry) => entry.error).length;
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
      ranksOfScores(scores, metric).map((rank, index) => {
        const { score, foldScores, error } = entries[index];
        const { params } = candidates[index];
        return { params, score, rank, foldScores, ...(error && { error: error.message }) };
      }),
  };
}
