import { type Frame, Matrix } from "@sepal/linalg";
import type { FitOptions } from "./classifier.js";
import type { Definition, TransformerDefinition } from "./definition.js";
import { runSync } from "./drivers.js";
import { checkAccepted, type Features } from "./features.js";
import {
  checkTakesWeights,
  classWithDetails,
  type Factory,
  type FitRecord,
  Fitted,
  recordFit,
  recordFor,
  recordOf,
  Spec,
} from "./fitted.js";
import { type Input, matchInput } from "./input.js";
import type { Label } from "./labels.js";
import { checkOptionNames } from "./options.js";
import type { Routine } from "./routine.js";
import { type TransformerSet, toTrainingSet, toTransformerSet } from "./training-set.js";

/** A kind of transformer with its options, ready to fit. `Details` is what fitting adds. */
export class Transformer<Details = unknown> extends Spec<TransformerDefinition> {
  /** Learns from rows. Only steps such as `selectKBest` need the labels. */
  fit(X: Input, y?: ArrayLike<Label>, options: FitOptions = {}): FittedTransformer & Details {
    checkOptionNames("fit", options, ["sampleWeight"]);
    const { sampleWeight } = options;
    if (sampleWeight) checkTakesWeights(this);
    const data = y ? toTrainingSet(X, y, sampleWeight) : toTransformerSet(X, sampleWeight);
    return runSync(trainTransformer(this, data)) as FittedTransformer & Details;
  }
}

export class FittedTransformer extends Fitted<Spec<TransformerDefinition>> {
  /** The transformed rows, as numbers. Where text remains, use `transformToFrame`. */
  transform(X: Input): Matrix {
    const input = matchInput(X, recordOf(this));
    const output = transformed(this, input);
    checkAccepted(output, "transform", { gaps: true });
    const data = output.data === input.data ? output.data.slice() : output.data;
    return new Matrix(output.rows, output.cols, data);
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
  return transformer.spec.definition.transform(recordFor(transformer, features), features);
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
  const record = yield* recordFit(spec, data.features, [], (warn) =>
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
