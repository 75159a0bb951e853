// Estimators that need inner folds: searches, tuned thresholds, calibration and their like.
import { SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { TaskName } from "@sepal/models";
import {
  defineEstimator,
  estimatorRule,
  type Routine,
  type TrainingSet,
} from "@sepal/models/contract";
import {
  ACCEPTS_ALL,
  Estimator,
  innerOf,
  modelFrom,
  Predictor,
  recordOf,
} from "@sepal/models/internal";

/** What a search chose on some training rows. */
export interface Choice<Params = unknown, Winner = Estimator> {
  readonly bestParams: Params;
  /** The winner's score on the inner folds. Having been chosen for it, it leans optimistic. */
  readonly bestScore: number;
  /** The plain estimator that it came down to. */
  readonly spec: Winner;
  /** Where the winner was itself a search, what that chose. */
  readonly inner?: Choice;
}

/**
 * An estimator whose fit is any routine that ends with an ordinary model. The routine runs on the
 * caller's thread, so it may hold functions, and may call `fitOnFolds` any number of times.
 * `members` are the estimators that it fits, and `fits` is about how many fits that comes to.
 */
export function metaEstimator(
  kind: string,
  members: readonly Estimator[],
  fits: number,
  fit: (data: TrainingSet) => Routine<Predictor>,
): Estimator {
  return defineEstimator<object, Predictor>({
    kind,
    options: {},
    meta: { fits },
    taskOf: () => members[0].task,
    members: () => members,
    accepts: ACCEPTS_ALL,
    fit,
    saved: () => rules.rule("the model that it chose", () => false),
  })();
}

/** The model, with the warnings of the inner folds, and with properties that saving leaves out. */
export function withFindings(
  model: Predictor,
  warnings: readonly string[],
  extras?: object,
): Predictor {
  const all = [...warnings, ...model.warnings];
  // What the folds and the final fit both warn of is given once.
  const distinct = all.filter((text) => !all.some((other) => text.endsWith(`: ${other}`)));
  return modelFrom(model.spec, { ...recordOf(model), warnings: distinct }, extras);
}

/** What the outermost search in a model chose, if it has one. */
export function choiceOf(model: Predictor | null | undefined): Choice | undefined {
  if (!model) return undefined;
  if (!("bestParams" in model)) return choiceOf(innerOf(model) as Predictor | undefined);
  const { bestParams, bestScore, spec, inner } = model as Predictor & Choice;
  return { bestParams, bestScore, spec, ...(inner && { inner }) };
}

export function isEstimator(value: unknown): value is Estimator {
  return value instanceof Estimator;
}

/** `subject` starts the message. With `task`, an estimator of the other one is refused too. */
export function checkEstimator(value: unknown, subject: string, task?: TaskName): Estimator {
  const expected = rules.violation(estimatorRule(task), value)?.expected;
  if (!expected) return value as Estimator;
  const found = isEstimator(value)
    ? `${value.kind}, which is for ${value.task.name}`
    : value instanceof Predictor
      ? "a fitted model"
      : show(value);
  throw new SepalError(
    "invalid-option",
    `${subject} must be ${expected}, a pipeline that ends in one, or a search, not ${found}.`,
  );
}

/** `owner` is the function that the message names. */
export function checkModel(value: unknown, owner: string): void {
  if (value instanceof Predictor) return;
  throw new SepalError(
    "invalid-input",
    `${owner} takes a fitted model, such as fit(X, y) gives, not ${show(value)}.`,
  );
}
