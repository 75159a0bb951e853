import { Matrix } from "@sepal/linalg";
import type { Learned, Learner } from "../contract/definition.js";
import { type AsyncFitOptions, defineEstimator, type Estimator } from "../contract/estimator.js";
import type { Factory } from "../contract/fitted.js";
import { withModelClass } from "../contract/predictor.js";
import type { Features } from "../data/features.js";
import type { Input } from "../data/input.js";
import type { Task } from "../data/task.js";
import type { FitOptions, TrainingSet } from "../data/training-set.js";
import { type EncodedNumbers, regression } from "./regression.js";
import { RegressionModel } from "./regression-model.js";

/** What a regressor learns from. */
export interface RegressionSet extends TrainingSet, EncodedNumbers {}

export interface RegressorDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Learner<Options, State, Details, RegressionSet, object> {
  /** A number for each row, whichever other rows come with it. */
  predict(model: Learned<Options, State>, features: Features): Float64Array;
}

/** An estimator that predicts a number. `Details` is what its models add. */
export interface Regressor<Details = unknown> extends Estimator<Details> {
  readonly task: Task & { readonly name: "regression" };
  /** Learns from rows and their values, and returns a new model. */
  fit(X: Input, y: ArrayLike<number>, options?: FitOptions): RegressionModel & Details;
  /** `fit`, with threads, progress and abort. It gives the same model. */
  fitAsync(
    X: Input,
    y: ArrayLike<number>,
    options?: AsyncFitOptions,
  ): Promise<RegressionModel & Details>;
}

/** Turns a regressor's mathematics into a factory of specs. Built-in ones are made this way too. */
export function defineRegressor<Options extends object, State, Details = unknown>(
  definition: RegressorDefinition<Options, State, Details>,
): Factory<Options, Regressor<Details>> {
  const task = withModelClass(regression, RegressionModel);
  return defineEstimator<Options, State, Details>({
    ...definition,
    taskOf: () => task,
    predict: (model, features) => new Matrix(features.rows, 1, definition.predict(model, features)),
  }) as Factory<Options, Regressor<Details>>;
}
