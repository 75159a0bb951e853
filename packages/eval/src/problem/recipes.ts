// Each model that can be asked for by name, with the preparation that suits it.
import { message, SepalError, showList } from "@sepal/linalg";
import {
  adaBoost,
  autoPrepare,
  baseline,
  baselineRegressor,
  decisionTree,
  decisionTreeRegressor,
  type Estimator,
  elasticNet,
  extraTrees,
  extraTreesRegressor,
  gaussianNB,
  gradientBoosting,
  gradientBoostingRegressor,
  kNeighbors,
  kNeighborsRegressor,
  linearRegression,
  logisticRegression,
  mlp,
  mlpRegressor,
  type PipelineDetails,
  type Predictor,
  pipeline,
  randomForest,
  randomForestRegressor,
  ridge,
  type TaskName,
  type Transformer,
} from "@sepal/models";
import { MODEL_NAMES, type ModelName } from "./model-names.js";

/** How to make a model that takes a table as it is. */
export interface Recipe {
  readonly steps: readonly Transformer[];
  /** It checks its own options, so they are not typed here. */
  readonly factory: (options?: never) => Estimator;
  /** Where they differ from the factory's. */
  readonly defaults?: object;
}

interface Family extends Partial<Record<TaskName, Recipe["factory"]>>, Pick<Recipe, "defaults"> {
  /** Whether it is sensitive to the scale of a column. */
  readonly standardize?: boolean;
}

// biome-ignore format: a table
const FAMILIES: Record<ModelName, Family> = {
  randomForest: { classification: randomForest, regression: randomForestRegressor },
  extraTrees: { classification: extraTrees, regression: extraTreesRegressor },
  gradientBoosting: { classification: gradientBoosting, regression: gradientBoostingRegressor },
  adaBoost: { classification: adaBoost },
  decisionTree: { classification: decisionTree, regression: decisionTreeRegressor },
  logisticRegression: { classification: logisticRegression, standardize: true },
  linearRegression: { regression: linearRegression, standardize: true },
  ridge: { regression: ridge, standardize: true },
  elasticNet: { regression: elasticNet, standardize: true },
  mlp: { classification: mlp, regression: mlpRegressor, standardize: true },
  kNeighbors: { classification: kNeighbors, regression: kNeighborsRegressor, standardize: true },
  // With less smoothing, a column that is constant in one class drowns all the others.
  gaussianNB: { classification: gaussianNB, standardize: true, defaults: { varSmoothing: 0.1 } },
  baseline: { classification: baseline, regression: baselineRegressor },
};

function familyOf(name: ModelName): Family {
  return FAMILIES[name] ?? {};
}

export function modelNamesFor(task: TaskName): ModelName[] {
  return MODEL_NAMES.filter((name) => familyOf(name)[task]);
}

export function recipeFor(name: ModelName, task: TaskName): Recipe {
  const { [task]: factory, standardize = false, defaults } = familyOf(name);
  // Each fold would warn again, where `describeUnused` can tell it once of the final model.
  const steps = [autoPrepare({ standardize, warnOfDropped: false })];
  if (factory) return { steps, factory, defaults };
  const names = showList(modelNamesFor(task), String, MODEL_NAMES.length);
  throw new SepalError(
    "invalid-option",
    message`${name} cannot predict a ${task === "regression" ? "number" : "class"}. For ${task}, ${{ option: "model" }} takes ${names}. If the target was misjudged, set ${{ option: "task" }}.`,
    { option: "model", value: name },
  );
}

/** A recipe's pipeline. `options` are its model's, and `seed` goes to a model that takes one. */
export function fromRecipe(
  { steps, factory, defaults }: Recipe,
  { seed = 0, options }: { readonly seed?: number; readonly options?: object } = {},
): Estimator<PipelineDetails<readonly Transformer[], unknown, Predictor>> {
  const seeded = "seed" in factory().options && { seed };
  return pipeline(...steps, factory({ ...defaults, ...seeded, ...options } as never));
}
