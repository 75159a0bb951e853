// Each model that the program offers, with the preparation that suits it.
import { SepalError, show } from "@sepal/linalg";
import {
  adaBoost,
  autoPrepare,
  baseline,
  type Classifier,
  decisionTree,
  extraTrees,
  gaussianNB,
  gradientBoosting,
  kNeighbors,
  logisticRegression,
  mlp,
  type PipelineDetails,
  pipeline,
  randomForest,
} from "@sepal/models";
import type { TrainFlags } from "./flags/flags.js";
import type { ModelName } from "./flags/model-names.js";
import type { Setting } from "./flags/settings.js";
import type { Preset, Recipe } from "./preset.js";

const SHORTCUTS = [
  { key: "epochs", flag: "--epochs", options: ["maxIter"], suits: "mlp" },
  { key: "hidden", flag: "--hidden", options: ["hiddenLayerSizes"], suits: "mlp" },
  {
    key: "learningRate",
    flag: "--learning-rate",
    options: ["learningRateInit", "learningRate"],
    suits: "gradientBoosting or adaBoost or mlp",
  },
] as const;

type Choices = Pick<TrainFlags, "seed" | "set" | (typeof SHORTCUTS)[number]["key"]>;

export interface ChosenModel {
  readonly name: string;
  readonly recipe: Recipe;
  /** The names of the pipeline's steps, ending with the classifier. */
  readonly steps: string[];
  /** The options that flags set. */
  readonly options: Record<string, unknown>;
  readonly estimator: Classifier<PipelineDetails>;
}

const PREPARED = [autoPrepare()];
const STANDARDISED = [autoPrepare({ standardize: true })];
const RECIPES: Record<ModelName, Recipe> = {
  randomForest: { steps: PREPARED, factory: randomForest },
  extraTrees: { steps: PREPARED, factory: extraTrees },
  gradientBoosting: { steps: PREPARED, factory: gradientBoosting },
  adaBoost: { steps: PREPARED, factory: adaBoost },
  decisionTree: { steps: PREPARED, factory: decisionTree },
  logisticRegression: { steps: STANDARDISED, factory: logisticRegression },
  mlp: { steps: STANDARDISED, factory: mlp },
  kNeighbors: { steps: STANDARDISED, factory: kNeighbors },
  gaussianNB: { steps: PREPARED, factory: gaussianNB },
  baseline: { steps: PREPARED, factory: baseline },
};

/** A flag sets the first of its options that the model has. */
function shortcutSettings(name: string, known: object, choices: Choices): Setting[] {
  return SHORTCUTS.filter(({ key }) => choices[key]).map(({ key, flag, options, suits }) => {
    const option = options.find((candidate) => candidate in known);
    if (option && (key === "learningRate" || "hiddenLayerSizes" in known)) {
      return [option, choices[key]];
    }
    throw new SepalError(
      "invalid-option",
      `${flag} does not apply to ${name}. Use it with --model ${suits}.`,
    );
  });
}

export async function findRecipe(name: string, { model }: Preset): Promise<Recipe> {
  return name === model?.name ? model.load() : RECIPES[name as ModelName];
}

/** The pipeline that the flags ask for. A flag or an option that it has no use for is refused. */
export function chooseModel(name: string, recipe: Recipe, choices: Choices): ChosenModel {
  const { steps, factory, defaults } = recipe;
  const known = factory().options;
  const settings = new Map<string, unknown>();
  for (const [option, value] of [
    ...shortcutSettings(name, known, choices),
    ...(choices.set ?? []),
  ]) {
    if (settings.has(option)) {
      throw new SepalError("invalid-option", `The model's ${show(option)} is set twice. Keep one.`);
    }
    // A list of one has no comma to show that it is a list.
    settings.set(option, Array.isArray(known[option]) ? [value].flat() : value);
  }
  const options = Object.fromEntries(settings);
  const seed = "seed" in known && { seed: choices.seed };
  const classifier = factory({ ...defaults, ...seed, ...options } as never);
  return {
    name,
    recipe,
    steps: [...steps, classifier].map(({ kind }) => kind),
    options,
    estimator: pipeline(...steps, classifier),
  };
}
