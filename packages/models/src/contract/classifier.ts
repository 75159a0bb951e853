import type { ClassifierDefinition, Definition } from "./definition.js";
import { type RunOptions, runAsync, runSync } from "./drivers.js";
import { checkTakesWeights, type Factory, recordFit, Spec } from "./fitted.js";
import type { Input } from "./input.js";
import type { Label } from "./labels.js";
import { type Model, modelFrom } from "./model.js";
import { type ClassWeightOption, checkOptionNames } from "./options.js";
import type { Routine } from "./routine.js";
import { type TrainingSet, toTrainingSet, withClassWeight } from "./training-set.js";

export interface FitOptions {
  /**
   * How much each row counts.
   * @default 1 for every row
   */
  readonly sampleWeight?: ArrayLike<number>;
}

export interface AsyncFitOptions extends FitOptions, RunOptions {}

/** The names in `RunOptions`, for callers that refuse unknown options. */
export const RUN_OPTIONS = ["pool", "signal", "onProgress"] as const;

/** A kind of classifier with its options, ready to fit. `Details` is what its models add. */
export class Classifier<Details = unknown> extends Spec<ClassifierDefinition> {
  /** Learns from rows and their labels, and returns a new model. */
  fit<L extends Label>(X: Input, y: ArrayLike<L>, options: FitOptions = {}): Model<L> & Details {
    checkOptionNames("fit", options, ["sampleWeight"]);
    return runSync(train(this, toTrainingSet(X, y, options.sampleWeight))) as Model<L> & Details;
  }

  /** `fit`, with threads, progress and abort. It gives the same model. */
  async fitAsync<L extends Label>(
    X: Input,
    y: ArrayLike<L>,
    options: AsyncFitOptions = {},
  ): Promise<Model<L> & Details> {
    checkOptionNames("fitAsync", options, ["sampleWeight", ...RUN_OPTIONS]);
    const data = toTrainingSet(X, y, options.sampleWeight);
    return (await runAsync(train(this, data), options)) as Model<L> & Details;
  }
}

/** Fits on data that is already checked. */
export function* train(spec: Spec<ClassifierDefinition>, data: TrainingSet): Routine<Model> {
  if (data.weights) checkTakesWeights(spec);
  const { classWeight } = spec.options as ClassWeightOption;
  const weighted = classWeight ? withClassWeight(data, classWeight) : data;
  const record = yield* recordFit(spec, data.features, data.classes, (warn) =>
    spec.definition.fit(weighted, spec.options, warn),
  );
  return modelFrom(spec, record);
}

/** Turns a classifier's mathematics into a factory of specs. Built-in ones are made this way too. */
export function defineClassifier<Options extends object, State, Details = unknown>(
  definition: ClassifierDefinition<Options, State, Details>,
): Factory<Options, Classifier<Details>> {
  const factory = (options?: Options): Classifier<Details> =>
    new Classifier(definition as ClassifierDefinition, options);
  return Object.assign(factory, { kind: definition.kind, definition: definition as Definition });
}
