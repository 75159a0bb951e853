// From --model and the flags that set its options to an estimator.
import { fromRecipe, type ModelName, recipeFor } from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import type { Estimator, TaskName } from "@sepal/models";
import type { TrainFlags } from "./flags/flags.js";
import type { Setting } from "./flags/settings.js";
import type { Preset, PresetRecipe } from "./preset.js";

/** Each flag sets `network` in a network, and `other` in any model that has it. */
const SHORTCUTS = {
  epochs: { flag: "--epochs", network: "maxIter", other: undefined },
  hidden: { flag: "--hidden", network: "hiddenLayerSizes", other: undefined },
  learningRate: { flag: "--learning-rate", network: "learningRateInit", other: "learningRate" },
};

type Shortcut = keyof typeof SHORTCUTS;
type Choices = Pick<TrainFlags, "seed" | "set" | Shortcut>;

export interface ChosenModel {
  readonly name: string;
  readonly recipe: PresetRecipe;
  /** The names of the pipeline's steps, ending with the model. */
  readonly steps: string[];
  /** The options that flags set. */
  readonly options: Record<string, unknown>;
  readonly estimator: Estimator;
}

/** The preset's own model, if the flags leave its table in place and it suits the task. */
export function presetModelFor(task: TaskName, data: string | undefined, preset: Preset): string[] {
  return data === undefined && preset.model?.task === task ? [preset.model.name] : [];
}

async function findRecipe(name: string, task: TaskName, { model }: Preset): Promise<PresetRecipe> {
  if (name !== model?.name) return recipeFor(name as ModelName, task);
  if (task === model.task) return model.load();
  throw new SepalError(
    "invalid-option",
    `${name} is a model for ${model.task}, and this target calls for ${task}. Choose another with --model.`,
  );
}

function shortcutSettings(name: string, known: object, choices: Choices): Setting[] {
  const given = (Object.keys(SHORTCUTS) as Shortcut[]).filter((key) => choices[key]);
  return given.map((key) => {
    const { flag, network, other } = SHORTCUTS[key];
    const option = SHORTCUTS.hidden.network in known ? network : other;
    if (option && option in known) return [option, choices[key]];
    throw new SepalError(
      "invalid-option",
      `${flag} does not apply to ${name}. Use it with --model mlp${other ? " or gradientBoosting" : ""}.`,
    );
  });
}

/** The pipeline that the flags ask for. A flag or an option that it has no use for is refused. */
export async function chooseModel(
  name: string,
  task: TaskName,
  choices: Choices,
  preset: Preset,
): Promise<ChosenModel> {
  const recipe = await findRecipe(name, task, preset);
  const { kind, options: known } = recipe.factory();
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
  const steps = [...recipe.steps.map((step) => step.kind), kind];
  const estimator = fromRecipe(recipe, { seed: choices.seed, options });
  return { name, recipe, steps, options, estimator };
}
