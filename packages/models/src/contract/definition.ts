import type { Matrix } from "@sepal/linalg";
import type { Accepts, Features } from "./features.js";
import type { InputShape } from "./input.js";
import type { Label } from "./labels.js";
import type { OptionRules } from "./options.js";
import type { Routine } from "./routine.js";
import type { Rule } from "./rules.js";
import type { TrainingSet, TransformerSet } from "./training-set.js";

/** A fitted estimator, as its own definition sees it. A transformer's `classes` is empty. */
export interface Learned<Options, State> extends InputShape {
  readonly options: Required<Options>;
  readonly state: State;
  readonly classes: readonly Label[];
}

/** Records a warning, which the fitted model then carries. */
export type Warn = (message: string) => void;

/** Contributions of features that add up, with `base`, to a model's output for each class. */
export interface Contributions {
  /** The output is the probability itself, or a logit whose softmax is the probability. */
  readonly scale: "probability" | "logit";
  readonly base: ArrayLike<number>;
  /** For each class, one row for each row and one column for each feature. */
  readonly values: readonly Matrix[];
  /** The features that `values` speak of, where they are not those that were passed. */
  readonly columns?: Features["columns"];
}

export interface Definition<Options = unknown, State = unknown, Details = unknown> {
  /** The name in messages and saved files. */
  readonly kind: string;
  readonly options: OptionRules<Options>;
  /** Refuses options that are each valid but do not go together. */
  check?(options: Required<Options>): void;
  readonly accepts?: Accepts;
  /**
   * What a loaded state must satisfy for every other method to be safe. State is plain objects and
   * arrays, strings, numbers, booleans, null, `Float64Array`, `Int32Array` and fitted estimators.
   */
  saved(model: Omit<Learned<Options, State>, "state">): Rule<State>;
  /** The model's own public properties, computed when read. They hand out copies. */
  readonly details?: {
    readonly [Name in keyof Details]: (model: Learned<Options, State>) => Details[Name];
  };
}

export interface ClassifierDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Definition<Options, State, Details> {
  /** A `classWeight` option is already in the weights. State keeps no reference to `data`. */
  fit(data: TrainingSet, options: Required<Options>, warn: Warn): State | Routine<State>;
  /** One row of probabilities for each row, whichever other rows come with it. */
  predictProba(model: Learned<Options, State>, features: Features): Matrix;
  /** Builds, with pauses, whatever the first prediction would otherwise stop to build. */
  warmUp?(model: Learned<Options, State>): Routine<unknown>;
  /** Each row's class, where that is not simply the most probable one. */
  decide?(model: Learned<Options, State>, probabilities: Matrix): Int32Array;
  explain?(model: Learned<Options, State>, features: Features): Contributions;
}

export interface TransformerDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Definition<Options, State, Details> {
  fit(data: TransformerSet, options: Required<Options>, warn: Warn): State | Routine<State>;
  /** Builds its result with `withValues` or `takeColumns`, and leaves `features` as they are. */
  transform(model: Learned<Options, State>, features: Features): Features;
}
