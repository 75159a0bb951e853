import { checkOptionNames } from "@sepal/linalg/options";
import type { Input } from "../data/input.js";
import type { Label } from "../data/labels.js";
import type { Task } from "../data/task.js";
import {
  FIT_OPTIONS,
  type FitOptions,
  type TrainingSet,
  toTrainingSet,
} from "../data/training-set.js";
import { RUN_OPTIONS, type RunOptions, runAsync, runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";
import type { Definition } from "./definition.js";
import type { AnyEstimator, EstimatorDefinition } from "./estimator-definition.js";
import { checkTakesWeights, type Factory, recordFit, Spec } from "./fitted.js";
import { withSchema } from "./input-schema.js";
import { holdsMeta, recordOrigin, withWinners } from "./meta.js";
import { modelFrom, type Predictor } from "./predictor.js";

export interface AsyncFitOptions extends FitOptions, RunOptions {}

/** A kind of model with its options, ready to fit. `Details` is what its models add. */
export class Estimator<Details = unknown> extends Spec<EstimatorDefinition> {
  /** Whether it predicts a class or a number. */
  get task(): Task {
    return this.definition.taskOf(this.options);
  }

  /** Learns from rows and their targets, and returns a new model. */
  fit(X: Input, y: ArrayLike<Label>, options: FitOptions = {}): Predictor & Details {
    checkOptionNames("fit", options, FIT_OPTIONS);
    const data = toTrainingSet(this.task, X, y, options);
    return withSchema(runSync(train(this, data)), data.features) as Predictor & Details;
  }

  /** `fit`, with threads, progress and abort. It gives the same model. */
  async fitAsync(
    X: Input,
    y: ArrayLike<Label>,
    options: AsyncFitOptions = {},
  ): Promise<Predictor & Details> {
    checkOptionNames("fitAsync", options, [...FIT_OPTIONS, ...RUN_OPTIONS]);
    const data = toTrainingSet(this.task, X, y, options);
    return withSchema(await runAsync(train(this, data), options), data.features) as Predictor &
      Details;
  }
}

/** The data, with the weights that the options give it. */
function weighed(spec: AnyEstimator, data: TrainingSet): TrainingSet {
  const weights = spec.task.weigh?.(data, spec.options);
  return weights
    ? { ...data, weights, validation: data.validation && weighed(spec, data.validation) }
    : data;
}

/** Fits on data that is already checked. */
export function* train(spec: AnyEstimator, data: TrainingSet): Routine<Predictor> {
  const { definition, options, task } = spec;
  if (data.weights) checkTakesWeights(spec);
  const record = yield* recordFit(spec, data.features, (warn) =>
    definition.fit(weighed(spec, data), options, warn),
  );
  if (definition.meta) return recordOrigin(record.state as Predictor, spec);
  Object.assign(record, task.describe(data));
  if (!holdsMeta(spec)) return modelFrom(spec, record);
  const settled = withWinners(spec, record.state);
  return recordOrigin(modelFrom(settled, { ...record, options: settled.options }), spec);
}

/** A model of a composite whose members were already fitted on this data, or on folds of it. */
export function* modelWithState(
  spec: AnyEstimator,
  data: TrainingSet,
  state: unknown,
): Routine<Predictor> {
  const record = yield* recordFit(spec, data.features, () => state);
  return modelFrom(spec, { ...record, ...spec.task.describe(data) });
}

/** Turns a definition that knows no task, such as a pipeline's, into a factory of specs. */
export function defineEstimator<Options extends object, State, Details = unknown>(
  definition: EstimatorDefinition<Options, State, Details>,
): Factory<Options, Estimator<Details>> {
  const factory = (options?: Options): Estimator<Details> =>
    new Estimator(definition as EstimatorDefinition, options);
  return Object.assign(factory, { kind: definition.kind, definition: definition as Definition });
}
