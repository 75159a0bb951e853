import type { Matrix } from "@sepal/linalg";
import type { Learned, Learner } from "../contract/definition.js";
import { type AsyncFitOptions, defineEstimator, type Estimator } from "../contract/estimator.js";
import type { EstimatorDefinition } from "../contract/estimator-definition.js";
import type { Factory } from "../contract/fitted.js";
import { withModelClass } from "../contract/predictor.js";
import type { Features } from "../data/features.js";
import type { Input } from "../data/input.js";
import type { EncodedLabels, Label } from "../data/labels.js";
import type { Task } from "../data/task.js";
import type { FitOptions, TrainingSet } from "../data/training-set.js";
import { type Classes, classification } from "./classification.js";
import { Model } from "./classification-model.js";

/** What a classifier learns from. Every class has a row, though its weight may be 0. */
export interface ClassificationSet extends TrainingSet, EncodedLabels {}

export type LearnedClassifier<Options, State> = Learned<Options, State> & Classes;

export interface ClassifierDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Learner<Options, State, Details, ClassificationSet, Classes> {
  /**
   * One row of probabilities for each row, whichever other rows come with it. With `answersOnly`, any
   * numbers will do whose largest is in the same place.
   */
  predictProba(
    model: LearnedClassifier<Options, State>,
    features: Features,
    answersOnly?: boolean,
  ): Matrix;
  /** Each row's class, where that is not simply the most probable one. */
  decide?(model: LearnedClassifier<Options, State>, probabilities: Matrix): Int32Array;
}

/** An estimator that predicts a class. `Details` is what its models add. */
export interface Classifier<Details = unknown> extends Estimator<Details> {
  readonly task: Task & { readonly name: "classification" };
  /** Learns from rows and their labels, and returns a new model. */
  fit<L extends Label>(X: Input, y: ArrayLike<L>, options?: FitOptions): Model<L> & Details;
  /** `fit`, with threads, progress and abort. It gives the same model. */
  fitAsync<L extends Label>(
    X: Input,
    y: ArrayLike<L>,
    options?: AsyncFitOptions,
  ): Promise<Model<L> & Details>;
}

/** Turns a classifier's mathematics into a factory of specs. Built-in ones are made this way too. */
export function defineClassifier<Options extends object, State, Details = unknown>(
  definition: ClassifierDefinition<Options, State, Details>,
): Factory<Options, Classifier<Details>> {
  const task = withModelClass(classification, Model);
  const general = { ...definition, taskOf: () => task, predict: definition.predictProba };
  return defineEstimator(general as EstimatorDefinition<Options, State, Details>) as Factory<
    Options,
    Classifier<Details>
  >;
}
