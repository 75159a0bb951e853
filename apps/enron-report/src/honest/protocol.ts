// How the study is estimated honestly. The replay is scored on the same splits, in the same way.
import type { MetricName, Metrics, Progress, ReportInput, Settings } from "@sepal/cli/report";
import { type CrossValidation, crossValidate, type Splitter } from "@sepal/eval";
import type { Classifier, Input, Label } from "@sepal/models";

export interface Protocol {
  readonly candidates: Readonly<Record<string, Classifier>>;
  /** The splits that score the search, and those on which it chooses. */
  readonly outer: Splitter;
  readonly inner: Splitter;
  /** For each draw, folds that hold out every row. */
  readonly ranking: readonly Splitter[];
  readonly control: { readonly cv: Splitter; readonly shuffles: number };
}

/** What every step of the study works from. */
export interface Context extends Pick<Settings, "seed" | "pool" | "stage"> {
  readonly input: ReportInput;
  readonly protocol: Protocol;
  readonly positive: true;
  readonly negative: false;
  /** What to choose by, among `metrics`. */
  readonly metric: MetricName;
  readonly metrics: Metrics;
}

export interface Examples {
  readonly X: Input;
  readonly y: Label[];
}

export function score(
  { protocol, pool }: Context,
  estimator: Classifier,
  { X, y }: Examples,
  onProgress?: Progress,
): Promise<CrossValidation> {
  // No split's own score is wanted: with a positive or two in each, it would say little.
  return crossValidate(estimator, X, y, { cv: protocol.outer, metrics: {}, pool, onProgress });
}
