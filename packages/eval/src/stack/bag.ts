// Bagging over folds: each fold's model is kept, and each row is predicted by one that has not seen it.
import type { SepalError } from "@sepal/linalg";
import type { Estimator, Predictor } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import { blended, blendedState, fromFailure, modelWithState } from "@sepal/models/internal";
import type { Outcome } from "../metrics/outcome.js";
import { fitOnFolds } from "../validate/fit-on-folds.js";
import type { Folds } from "../validate/splits.js";

/** One estimator's results, fold by fold. */
export interface Bag {
  readonly models: Predictor[];
  readonly outcomes: Outcome[];
  readonly warnings: string[];
  /** Why some fold could not be fitted. */
  error?: SepalError;
}

export function emptyBag(): Bag {
  return { models: [], outcomes: [], warnings: [] };
}

/** Adds each estimator's fits on some folds to its bag. One that stops early does so by the fold. */
export function* fillBags(
  data: TrainingSet,
  estimators: readonly Estimator[],
  folds: Folds,
  bags: readonly Bag[],
): Routine<void> {
  yield* fitOnFolds(
    data,
    estimators,
    folds,
    (result, { index }) => {
      const bag = bags[index];
      if ("failure" in result) {
        bag.error ??= fromFailure(result.failure) as SepalError;
        return;
      }
      bag.models.push(result.model as Predictor);
      bag.outcomes.push(result.outcome);
      bag.warnings.push(...result.warnings);
    },
    { keepsModels: true, stopsOnFold: true },
  );
}

/** The model that averages the bags that have a weight. */
export function* blendOf(
  data: TrainingSet,
  bags: readonly Pick<Bag, "models">[],
  weights: readonly number[],
): Routine<Predictor> {
  const models = bags.filter((_, member) => weights[member] > 0).map((bag) => bag.models);
  const spec = blended({
    members: models.map(([model]) => model.spec as Estimator),
    weights: weights.filter((weight) => weight > 0),
  });
  return yield* modelWithState(spec, data, blendedState(models, data.features));
}
