// Each model that the program offers, with the preparation that suits it.
import { SepalError, show } from "@sepal/linalg";
import {
  adaBoost,
  affine,
  autoPrepare,
  baseline,
  type Classifier,
  decisionTree,
  extraTrees,
  gaussianNB,
  gradientBoosting,
  kNeighbors,
  logisticRegression,
  type MLPOptions,
  mlp,
  type PipelineDetails,
  pipeline,
  randomForest,
  type Transformer,
} from "@sepal/models";
import type { TrainFlags } from "./flags.js";
import type { ModelName } from "./model-names.js";
import type { Setting } from "./settings.js";

const SHORTCUTS = { epochs: "--epochs", learningRate: "--learning-rate", hidden: "--hidden" };

type Shortcut = keyof typeof SHORTCUTS;
type Choices = Pick<TrainFlags, "seed" | "set" | Shortcut>;

interface Recipe {
  readonly steps: readonly Transformer[];
  /** It checks its own options, so they are not typed here. */
  readonly factory: (options?: never) => Classifier;
  /** Where they differ from the library's. */
  readonly defaults?: object;
  /** The option that each flag sets, for the flags that apply. */
  readonly shortcuts?: Partial<Record<Shortcut, string>>;
}

export interface ChosenModel {
  readonly name: ModelName;
  /** The names of the pipeline's steps, ending with the classifier. */
  readonly steps: string[];
  /** The options that flags set. */
  readonly options: Record<string, unknown>;
  readonly estimator: Classifier<PipelineDetails>;
}

const STUDY_NETWORK: MLPOptions = {
  hiddenLayerSizes: [8],
  activation: "sigmoid",
  output: "sigmoid",
  weightInit: "normal",
  targetSmoothing: 0.02,
  solver: "sgd",
  batchSize: "full",
  learningRateInit: 0.1,
  maxIter: 5000,
  momentum: 0,
  alpha: 0,
  shuffle: false,
  nIterNoChange: null,
};

const PREPARED = [autoPrepare()];
const STANDARDISED = [autoPrepare({ standardize: true })];
const BOOSTED = { learningRate: "learningRate" };
const NETWORK = { epochs: "maxIter", learningRate: "learningRateInit", hidden: "hiddenLayerSizes" };

const RECIPES: Record<ModelName, Recipe> = {
  randomForest: { steps: PREPARED, factory: randomForest },
  extraTrees: { steps: PREPARED, factory: extraTrees },
  gradientBoosting: { steps: PREPARED, factory: gradientBoosting, shortcuts: BOOSTED },
  adaBoost: { steps: PREPARED, factory: adaBoost, shortcuts: BOOSTED },
  decisionTree: { steps: PREPARED, factory: decisionTree },
  logisticRegression: { steps: STANDARDISED, factory: logisticRegression },
  mlp: { steps: STANDARDISED, factory: mlp, shortcuts: NETWORK },
  kNeighbors: { steps: STANDARDISED, factory: kNeighbors },
  gaussianNB: { steps: PREPARED, factory: gaussianNB },
  baseline: { steps: PREPARED, factory: baseline },
  study: {
    // autoPrepare changes nothing in Iris. It lets the model take a row with a gap.
    steps: [...PREPARED, affine({ scale: 0.99 / 8, offset: 0.01 })],
    factory: mlp,
    defaults: STUDY_NETWORK,
    shortcuts: NETWORK,
  },
};

function shortcutSettings(name: ModelName, choices: Choices): Setting[] {
  const given = (Object.keys(SHORTCUTS) as Shortcut[]).filter((flag) => choices[flag]);
  return given.map((flag) => {
    const option = RECIPES[name].shortcuts?.[flag];
    if (option) return [option, choices[flag]];
    const others = Object.entries(RECIPES).filter(([, { shortcuts }]) => shortcuts?.[flag]);
    throw new SepalError(
      "invalid-option",
      `${SHORTCUTS[flag]} does not apply to ${name}. Use it with --model ${others.map(([other]) => other).join(" or ")}.`,
    );
  });
}

/** The pipeline that the flags ask for. A flag or an option that it has no use for is refused. */
export function chooseModel(name: ModelName, choices: Choices): ChosenModel {
  const { steps, factory, defaults } = RECIPES[name];
  const known = factory().options;
  const settings = new Map<string, unknown>();
  for (const [option, value] of [...shortcutSettings(name, choices), ...(choices.set ?? [])]) {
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
    steps: [...steps, classifier].map(({ kind }) => kind),
    options,
    estimator: pipeline(...steps, classifier),
  };
}
