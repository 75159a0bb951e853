// What the routine that runs trials and the searches that ask for them know of each other.
import { SepalError, show } from "@sepal/linalg";
import { Classifier } from "@sepal/models";
import type { FitFailure, Routine } from "@sepal/models/contract";
import type { Outcome } from "../metrics/outcome.js";
import type { Split } from "../split/splitter.js";
import type { Study } from "./study.js";

/** A classifier, or a search that comes down to one once it has seen the training rows. */
export type Estimator<Params = unknown> = Classifier | { readonly plan: Plan<Params> };

/** What a search chose on some training rows. */
export interface Choice<Params = unknown> {
  readonly bestParams: Params;
  /** The winner's score on the inner folds. Having been chosen for it, it leans optimistic. */
  readonly bestScore: number;
  /** The plain classifier that it came down to. */
  readonly spec: Classifier;
  /** Where the winner was itself a search, what that chose. */
  readonly inner?: Choice;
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

export interface Verdict<Params = unknown>
  extends Pick<Choice<Params>, "bestParams" | "bestScore"> {
  readonly winner: Estimator;
  /** Applied to the classifier that the winner comes down to. */
  wrap?(spec: Classifier): Classifier;
  /** Built only when asked for, as nested evaluation has no use for it. */
  results(): CandidateResult<Params>[];
  readonly warnings: readonly string[];
}

export interface Failed {
  readonly failure: FitFailure;
}

export interface Tried {
  readonly outcome: Outcome;
  readonly warnings: readonly string[];
  readonly chosen?: Choice;
}

/** An estimator to fit on a split's training rows and to try on its test rows. */
export interface Trial {
  readonly estimator: Estimator;
  readonly split: Split;
  /** Receives the result. Trials finish in the order in which they were asked for. */
  finish(result: Tried | Failed): void;
}

/** One search on one set of rows. */
export interface Tuning<Params = unknown> {
  /** Made as they are needed, so that only a batch of them is in memory. */
  readonly trials: Iterable<Trial>;
  /** Called once every trial has finished. */
  conclude(): Routine<Verdict<Params> | Failed>;
}

export interface Plan<Params = unknown> {
  /** The most fits that it can take, with that of the winner. */
  readonly fits: number;
  /** Starts on some rows of the study, or on all of them. */
  begin(study: Study, rows?: Int32Array): Tuning<Params>;
}

export function fitsOf(estimator: Estimator): number {
  return estimator instanceof Classifier ? 1 : estimator.plan.fits;
}

export function isEstimator(value: unknown): value is Estimator {
  return value instanceof Classifier || typeof Object(value).plan?.begin === "function";
}

/** `subject` starts the message. */
export function checkEstimator(value: unknown, subject: string): Estimator {
  if (isEstimator(value)) return value;
  const found = typeof Object(value).predict === "function" ? "a fitted model" : show(value);
  throw new SepalError(
    "invalid-option",
    `${subject} must be a classifier such as gaussianNB(), a pipeline that ends in one, or a search, not ${found}.`,
  );
}

/** A trial of each estimator on each split. Those on one split are neighbours, and share its rows. */
export function* trialsOnSplits(
  splits: Iterable<Split>,
  estimators: readonly Estimator[],
  finish: (result: Tried | Failed, at: { index: number; fold: number; split: Split }) => void,
): Generator<Trial> {
  let folds = 0;
  for (const split of splits) {
    const fold = folds++;
    for (const [index, estimator] of estimators.entries()) {
      yield { estimator, split, finish: (result) => finish(result, { index, fold, split }) };
    }
  }
}
