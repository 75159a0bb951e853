import type { Matrix } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import type { KFoldOptions } from "../split/k-fold.js";
import type { Splitter } from "../split/splitter.js";

/** Predictions beside the truth, as users hold them. */
export interface Predicted<Answer extends Label = Label> {
  readonly truth: ArrayLike<Answer>;
  readonly predicted: ArrayLike<Answer>;
  /** A classifier's, with a column for each class. Only metrics of probabilities need them. */
  readonly probabilities?: Matrix;
  readonly sampleWeight?: ArrayLike<number>;
}

/** What evaluation has to know of a task. */
export interface Evaluation {
  /** What the metrics that suit it need. */
  readonly needs: readonly Scorer["needs"][];
  /** The default metric. */
  metric(): Scorer;
  /** The metric that is lowest for the truest outputs, which blends are weighted by. */
  loss(): Scorer;
  /** The default folds, where there are no groups. */
  splitter(options: KFoldOptions): Splitter;
  /** An outcome as users get it. */
  publish(outcome: Outcome): Predicted;
  /** The reverse, with checks. `described` is what the model or the result says of the target. */
  read(predictions: Predicted, described: object): Outcome;
  /** Outcomes that no resampling of this one would show, and that an interval should allow for. */
  unseen(outcome: Outcome, strata: readonly Stratum[]): Outcome[];
}

/** A class that has rows, or all rows of a numeric target. */
export interface Stratum {
  readonly code: number;
  /** How many independent rows or groups it has. */
  readonly units: number;
  readonly predictionsPerRow: number;
}
