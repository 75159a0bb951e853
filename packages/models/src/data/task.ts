import type { Matrix } from "@sepal/linalg";
import type { Rule } from "@sepal/linalg/options";
import type { Label } from "./labels.js";

export type TaskName = "classification" | "regression";

/** A number for each row: the index of its class, or its value. */
export type Targets = Int32Array | Float64Array;

/** What a model said of some rows. */
export interface Predictions {
  /** A row for each row: a probability for each class, or one number. */
  readonly outputs: Matrix;
  readonly predicted: Targets;
}

/**
 * All that differs between predicting a class and predicting a number. `Encoded` is what it adds
 * to a training set, and `Described` is the part of that which a model remembers.
 */
export interface Task<Encoded extends object = object, Described extends object = object> {
  readonly name: TaskName;
  /** Checks a caller's `y`. */
  encode(y: ArrayLike<Label>): Encoded;
  targetsOf(data: Encoded): Targets;
  /** Other targets in the same encoding, such as those of some rows. */
  withTargets(data: Described, targets: Targets): Encoded;
  /** Drops from the encoding what no row has. It may change the targets in place. */
  narrow?(data: Encoded): Encoded;
  /** For each row, the stratum whose share a hold-out should keep. */
  strataOf(data: Encoded): { readonly codes: Int32Array; readonly count: number };
  /** The rows' weights, after what an estimator's options say of them. */
  weigh?(
    data: Encoded & { readonly weights?: Float64Array },
    options: object,
  ): Float64Array | undefined;
  describe(data: Described): Described;
  /** What a saved description must satisfy. */
  savedRules(): { readonly [Name in keyof Described]: Rule<Described[Name]> };
  /** What its outputs are, as an explanation names it. */
  readonly outputScale: "probability" | "value";
  outputWidth(described: Described): number;
  /** Each row's answer, where the model has no rule of its own. */
  decide(outputs: Matrix): Targets;
  /** Targets as the caller writes them. */
  decode(described: Described, targets: Targets): Label[];
  /** Restates the predictions of a model that saw only some rows in the encoding of all. */
  align?(
    predictions: Predictions,
    seen: Described,
    all: Described,
    warn: (message: string) => void,
  ): Predictions;
}
