import type { Matrix } from "@sepal/linalg";
import { predictOnPool } from "../contract/blocks.js";
import type { AnyEstimator } from "../contract/estimator-definition.js";
import { type FitRecord, recordOf } from "../contract/fitted.js";
import { decisionsOf, outputsOf } from "../contract/inference.js";
import { Predictor } from "../contract/predictor.js";
import type { Input } from "../data/input.js";
import type { Label } from "../data/labels.js";
import { matchInput } from "../data/match-input.js";
import { pick } from "../data/rows.js";
import { type RunOptions, runAsync } from "../runtime/drivers.js";

/** A fitted classifier. */
export class Model<L extends Label = Label> extends Predictor<L> {
  /** The labels, sorted. */
  readonly classes: readonly L[];

  constructor(spec: AnyEstimator, record: FitRecord & { readonly classes: readonly L[] }) {
    super(spec, record);
    this.classes = Object.freeze(record.classes);
  }

  /** A row of probabilities for each row, with a column for each of `classes`. */
  predictProba(X: Input): Matrix {
    return outputsOf(this, matchInput(X, recordOf(this)));
  }

  /** `predictProba`, with threads, progress and abort. */
  async predictProbaAsync(X: Input, options: RunOptions = {}): Promise<Matrix> {
    const features = matchInput(X, recordOf(this));
    return runAsync(predictOnPool(this, features, "outputs", options.pool?.threads), options);
  }

  /** The labels that `predict` gives with these probabilities, so that both take one pass. */
  labelsOf(probabilities: Matrix): L[] {
    return pick(this.classes, decisionsOf(this, probabilities));
  }
}
