import type { Matrix } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Targets, Task } from "../data/task.js";
import type { TrainingSet } from "../data/training-set.js";
import type { Learned, Learner } from "./definition.js";
import type { Fitted, Spec } from "./fitted.js";

/** A predicted number, and the range in which the true one should lie. */
export interface PredictionInterval {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

/** An estimator of any task. `defineClassifier` and `defineRegressor` make one from their own form. */
export interface EstimatorDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Learner<Options, State, Details, TrainingSet, object> {
  /** A composite has the task of the estimator inside it. */
  taskOf(options: Required<Options>): Task;
  /**
   * A row of outputs for each row, whichever other rows come with it. With `answersOnly`, any outputs
   * will do of which the task makes the same answers.
   */
  predict?(model: Learned<Options, State>, features: Features, answersOnly?: boolean): Matrix;
  /** Each row's answer, where that is not what the task makes of the outputs. */
  decide?(model: Learned<Options, State>, outputs: Matrix): Targets;
  intervals?(
    model: Learned<Options, State>,
    features: Features,
    level: number,
  ): PredictionInterval[];
  /** The model inside a wrapper. It does whatever the wrapper does not define. */
  inner?(model: Learned<Options, State>): AnyModel;
  /** The features that `inner` gets, where they are not the wrapper's own. */
  prepare?(model: Learned<Options, State>, features: Features): Features;
  /**
   * Present where `fit` gives a finished model of another kind and not a state, as a search does.
   * Such a fit may hold functions, so it runs on the caller's thread. `fits` paces its progress.
   */
  readonly meta?: { readonly fits: number };
}

export interface AnyEstimator extends Spec<EstimatorDefinition> {
  readonly task: Task;
}

export type AnyModel = Fitted<AnyEstimator>;
