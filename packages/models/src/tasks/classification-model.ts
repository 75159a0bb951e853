import { Matrix } from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import type { ClassAnswer, PredictOneOptions } from "../contract/answer.js";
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
import { labelDecision } from "./answer/answer.js";
import { predictOne, predictOneRules } from "./answer/predict-one.js";

/** A fitted classifier. */
export class Model<L extends Label = Label> extends Predictor<L> {
  /** The labels, sorted. */
  readonly classes: readonly L[];

  constructor(spec: AnyEstimator, record: FitRecord & { readonly classes: readonly L[] }) {
    super(spec, record);
    this.classes = Object.freeze(record.classes);
  }

  /** The label and the probabilities for one record, with reasons and notes, as plain JSON. */
  predictOne(row: object, options?: PredictOneOptions): ClassAnswer<L> {
    const resolved = resolveOptions("predictOne", predictOneRules(), options);
    const decide = labelDecision(
      this.classes,
      (outputs) => decisionsOf(this, Matrix.from([outputs]))[0],
    );
    return predictOne(this, decide, row, resolved) as ClassAnswer<L>;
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
