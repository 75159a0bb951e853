import { type Frame, Matrix } from "@sepal/linalg";
import { checkOptionNames, type Rule, rules } from "@sepal/linalg/options";
import type { Definition, Learned, Warn } from "../contract/definition.js";
import {
  checkTakesWeights,
  classWithDetails,
  type Factory,
  type FitRecord,
  Fitted,
  featuresFor,
  recordFit,
  recordFor,
  recordOf,
  Spec,
} from "../contract/fitted.js";
import { withSchema } from "../contract/input-schema.js";
import { type Accepts, checkAccepted, type Features } from "../data/features.js";
import type { Input } from "../data/input.js";
import type { Label } from "../data/labels.js";
import { matchInput } from "../data/match-input.js";
import {
  FIT_OPTIONS,
  type FitOptions,
  type TrainingRows,
  toTrainingRows,
  toTrainingSet,
} from "../data/training-set.js";
import { runSync } from "../runtime/drivers.js";
import type { Routine } from "../runtime/job.js";
import { resultOf } from "../runtime/routine.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import type { RegressionSet } from "../tasks/regressor.js";
import { inferTask } from "../tasks/tasks.js";

/** What a transformer learns from. The target's fields are there only if the caller had one. */
export type TransformerSet = TrainingRows &
  Partial<Omit<ClassificationSet & RegressionSet, "validation">> & {
    /** What all later steps of its pipeline accept. Absent where the output goes to the caller. */
    readonly consumer?: Accepts;
  };

export interface TransformerDefinition<Options = unknown, State = unknown, Details = unknown>
  extends Definition<Options, State, Details> {
  fit(data: TransformerSet, options: Required<Options>, warn: Warn): State | Routine<State>;
  /** Builds its result with `withValues` or `takeColumns`, and leaves `features` as they are. */
  transform(model: Learned<Options, State>, features: Features): Features;
  /**
   * Its output for the rows that it was fitted on, which the next step learns from. A transformer
   * that uses the target cross-fits here, so that no row's output holds that row's own target.
   */
  transformTraining?(
    model: Learned<Options, State>,
    data: TransformerSet,
  ): Features | Routine<Features>;
}

/** A kind of transformer with its options, ready to fit. `Details` is what fitting adds. */
export class Transformer<Details = unknown> extends Spec<TransformerDefinition> {
  /** Learns from rows. Only steps such as `selectKBest` need the target. */
  fit(X: Input, y?: ArrayLike<Label>, options: FitOptions = {}): FittedTransformer & Details {
    checkOptionNames("fit", options, FIT_OPTIONS);
    if (options.sampleWeight) checkTakesWeights(this);
    const data = y ? toTrainingSet(inferTask(y), X, y, options) : toTrainingRows(X, options);
    return withSchema(runSync(trainTransformer(this, data)), data.features) as FittedTransformer &
      Details;
  }
}

export class FittedTransformer extends Fitted<Spec<TransformerDefinition>> {
  /** The transformed rows, as numbers. Where text remains, use `transformToFrame`. */
  transform(X: Input): Matrix {
    const input = matchInput(X, recordOf(this));
    const output = transformed(this, input);
    checkAccepted(output, "transform", { gaps: true });
    const { rows, cols, data } = output;
    // The caller may change or transfer the result, so it shares memory with nothing.
    const isOwn = data !== input.data && data.byteLength === data.buffer.byteLength;
    return new Matrix(rows, cols, isOwn ? data : data.slice());
  }

  /** The transformed rows, with each column's name and kind. */
  transformToFrame(X: Input): Frame {
    const { rows, cols, data, columns } = transformed(this, matchInput(X, recordOf(this)));
    const matrix = new Matrix(rows, cols, data);
    return {
      rowCount: rows,
      columns: columns.map(({ origin: _, ...header }, col) => ({
        ...header,
        values: matrix.column(col),
      })),
    };
  }
}

/** Transforms features that are already checked. */
export function transformed(transformer: FittedTransformer, features: Features): Features {
  return transformer.spec.definition.transform(
    recordFor(transformer, features),
    featuresFor(transformer, features),
  );
}

/** Transforms the rows that the transformer was fitted on, for the next step to learn from. */
export function* transformedTraining(
  transformer: FittedTransformer,
  data: TransformerSet,
): Routine<Features> {
  const own = transformer.spec.definition.transformTraining?.(recordOf(transformer), data);
  return own ? yield* resultOf(own) : transformed(transformer, data.features);
}

export function transformerFrom(
  spec: Spec<TransformerDefinition>,
  record: FitRecord,
): FittedTransformer {
  const fitted = new (classWithDetails(spec.definition, FittedTransformer))(spec, record);
  Object.freeze(fitted);
  return fitted;
}

/** Fits on data that is already checked. A transformer that has no use for weights ignores them. */
export function* trainTransformer(
  spec: Spec<TransformerDefinition>,
  data: TransformerSet,
): Routine<FittedTransformer> {
  const record = yield* recordFit(spec, data.features, (warn) =>
    spec.definition.fit(data, spec.options, warn),
  );
  return transformerFrom(spec, record);
}

/** Turns a transformer's mathematics into a factory of specs. Built-in ones are made this way too. */
export function defineTransformer<Options extends object, State, Details = unknown>(
  definition: TransformerDefinition<Options, State, Details>,
): Factory<Options, Transformer<Details>> {
  const factory = (options?: Options): Transformer<Details> =>
    new Transformer(definition as TransformerDefinition, options);
  return Object.assign(factory, { kind: definition.kind, definition: definition as Definition });
}

export function transformerRule(): Rule<Transformer> {
  return rules.rule(
    "a transformer such as standardScaler()",
    (value) => value instanceof Transformer,
  );
}

export function fittedTransformerRule(): Rule<FittedTransformer> {
  return rules.rule("a fitted transformer", (value) => value instanceof FittedTransformer);
}
