// Prediction on features that are already checked, for the contract and for composite estimators.
import { Matrix, SepalError } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Targets } from "../data/task.js";
import type { Routine } from "../runtime/job.js";
import type { Contributions } from "./definition.js";
import type { AnyModel, EstimatorDefinition } from "./estimator-definition.js";
import { featuresFor, recordFor, recordOf } from "./fitted.js";

/** The model inside a wrapper, if this is one. */
export function innerOf(model: AnyModel): AnyModel | undefined {
  return model.spec.definition.inner?.(recordOf(model));
}

/** The outermost model that defines a method, or else the innermost, with the features that it gets. */
export function findDefining(
  method: keyof EstimatorDefinition,
  model: AnyModel,
  features: Features,
): { model: AnyModel; features: Features } {
  const { definition } = model.spec;
  const inner = !definition[method] && innerOf(model);
  if (!inner) return { model, features: featuresFor(model, features) };
  const record = recordFor(model, features);
  return findDefining(method, inner, definition.prepare?.(record, features) ?? features);
}

export function outputWidthOf(model: AnyModel): number {
  return model.spec.task.outputWidth(recordOf(model));
}

/** A row for each row: a probability for each class, or one number. */
export function outputsOf(outer: AnyModel, given: Features, answersOnly?: boolean): Matrix {
  if (given.rows === 0) return new Matrix(0, outputWidthOf(outer));
  const { model, features } = findDefining("predict", outer, given);
  return model.spec.definition.predict?.(
    recordFor(model, features),
    features,
    answersOnly,
  ) as Matrix;
}

/** Each row's answer: the index of its class, or its number. */
export function decisionsOf(model: AnyModel, outputs: Matrix): Targets {
  const { definition, task } = model.spec;
  if (definition.decide) return definition.decide(recordOf(model), outputs);
  const inner = innerOf(model);
  return inner ? decisionsOf(inner, outputs) : task.decide(outputs);
}

function hasOwnRule(model: AnyModel | undefined): boolean {
  return Boolean(model && (model.spec.definition.decide || hasOwnRule(innerOf(model))));
}

/** Each row's answer, for a caller that has no use for the outputs. */
export function answersOf(model: AnyModel, features: Features): Targets {
  return decisionsOf(model, outputsOf(model, features, !hasOwnRule(model)));
}

export function contributionsOf(outer: AnyModel, given: Features): Required<Contributions> {
  const { model, features } = findDefining("explain", outer, given);
  const contributions = model.spec.definition.explain?.(recordFor(model, features), features);
  if (contributions)
    return { ...contributions, columns: contributions.columns ?? features.columns };
  throw new SepalError(
    "unsupported",
    `${model.kind} has no exact contributions. Use permutationImportance, or a linear, naive Bayes or tree model.`,
  );
}

/** `contributionsOf`, or undefined for a model that has none. */
export function ownContributions(
  model: AnyModel,
  features: Features,
): Required<Contributions> | undefined {
  try {
    return contributionsOf(model, features);
  } catch (error) {
    if (error instanceof SepalError && error.code === "unsupported") return undefined;
    throw error;
  }
}

export function* warmUp(model: AnyModel): Routine<void> {
  const own = model.spec.definition.warmUp?.(recordOf(model));
  if (own) yield* own;
  const inner = innerOf(model);
  if (inner) yield* warmUp(inner);
}
