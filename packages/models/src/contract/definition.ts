import type { Matrix } from "@sepal/linalg";
import type { OptionRules, Rule } from "@sepal/linalg/options";
import type { Accepts, Features } from "../data/features.js";
import type { InputShape } from "../data/schema.js";
import type { Routine } from "../runtime/job.js";

/** A fitted estimator, as its own definition sees it. */
export interface Learned<Options, State> extends InputShape {
  readonly options: Required<Options>;
  readonly state: State;
}

/** Records a warning, which the fitted model then carries. */
export type Warn = (message: string) => void;

/** Contributions of features that add up, with `base`, to each of a model's outputs. */
export interface Contributions {
  /** They add up to the output itself, to a logit whose softmax is the output, or to its logarithm. */
  readonly scale: "probability" | "logit" | "value" | "log";
  readonly base: ArrayLike<number>;
  /** For each output, one row for each row and one column for each feature. */
  readonly values: readonly Matrix[];
  /** The features that `values` speak of, where they are not those that were passed. */
  readonly columns?: Features["columns"];
}

/** How a built-in kind differed in format version 1. A model must go on predicting what it did. */
export interface Version1 {
  /** Options that it lacked, with the values that it behaved as, where those are not the defaults. */
  readonly options?: object;
  /** Today's state from that version's. Both are JSON, and only the result is checked. */
  state?(json: never): unknown;
}

/** What every kind of spec states. `Described` is what its task adds to a fitted one. */
export interface Definition<
  Options = unknown,
  State = unknown,
  Details = unknown,
  Described = unknown,
> {
  /** The name in messages and saved files. */
  readonly kind: string;
  readonly options: OptionRules<Options>;
  /** Refuses options that are each valid but do not go together. */
  check?(options: Required<Options>): void;
  readonly accepts?: Accepts;
  /** The specs that it passes its features on to, where those are not just the ones in its options. */
  members?(options: Required<Options>): readonly object[];
  /**
   * What a loaded state must satisfy for every other method to be safe. State is plain objects and
   * arrays, strings, numbers, booleans, null, `Float64Array`, `Int32Array` and fitted estimators.
   */
  saved(model: Omit<Learned<Options, State>, "state"> & Described): Rule<State>;
  readonly version1?: Version1;
  /**
   * For each input column, whether the result depends on it. `isNeeded` tells a transformer which of
   * its output columns are used in turn. A column that is not used need not be given, and may then
   * arrive as 0 or as the empty text, which must cause no error.
   * @default every column
   */
  uses?(model: Learned<Options, State>, isNeeded: (output: number) => boolean): readonly boolean[];
  /** The model's own public properties, computed when read. They hand out copies. */
  readonly details?: {
    readonly [Name in keyof Details]: (model: Learned<Options, State> & Described) => Details[Name];
  };
}

/** What the definitions of classifiers, regressors and composites share. */
export interface Learner<Options, State, Details, Data, Described>
  extends Definition<Options, State, Details, Described> {
  /** A `classWeight` option is already in the weights. State keeps no reference to `data`. */
  fit(data: Data, options: Required<Options>, warn: Warn): State | Routine<State>;
  /** Builds, with pauses, whatever the first prediction would otherwise stop to build. */
  warmUp?(model: Learned<Options, State> & Described): Routine<unknown>;
  /** Undefined where a model with these options has no contributions. */
  explain?(
    model: Learned<Options, State> & Described,
    features: Features,
  ): Contributions | undefined;
}
