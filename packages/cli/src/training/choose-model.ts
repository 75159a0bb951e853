// From --model and the flags that set its options to an estimator.
import { type AutoOptions, fromRecipe, type ModelName, recipeFor, type Scorer } from "@sepal/eval";
import { SepalError, show, showList } from "@sepal/linalg";
import type { Estimator, TaskName, Transformer } from "@sepal/models";
import { withOptions } from "@sepal/models/internal";
import type { TrainFlags } from "../flags/flags.js";
import type { Setting } from "../flags/settings.js";
import { AUTO } from "../flags/training-flags.js";
import type { Preset, PresetRecipe } from "../preset.js";
import { TASKS } from "../tasks/index.js";
import type { Goal } from "./goal.js";

/** Each flag sets `network` in a network, and `other` in any model that has it. */
const SHORTCUTS = {
  epochs: { flag: "--epochs", network: "maxIter", other: undefined },
  hidden: { flag: "--hidden", network: "hiddenLayerSizes", other: undefined },
  learningRate: { flag: "--learning-rate", network: "learningRateInit", other: "learningRate" },
};

type Shortcut = keyof typeof SHORTCUTS;
type Choices = Pick<TrainFlags, "seed" | "set" | "effort" | "timeLimit" | Shortcut>;

export interface ChosenModel {
  readonly name: string;
  /** The names of the pipeline's steps, ending with the model. */
  readonly steps: string[];
  /** The options that flags set. */
  readonly options: Record<string, unknown>;
  readonly estimator: Estimator;
  /** All its options, if it is the automatic model. */
  readonly automatic?: AutoOptions;
  /** The pipeline's own parts, if it is of one kind. */
  readonly parts?: { readonly steps: readonly Transformer[]; readonly final: Estimator };
  readonly listsPredictions?: boolean;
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

function optionsOf(
  name: string,
  known: Record<string, unknown>,
  choices: Choices,
): Record<string, unknown> {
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
  return Object.fromEntries(settings);
}

function chooseAutomatic(
  task: TaskName,
  metric: Scorer | undefined,
  choices: Choices,
): ChosenModel {
  const { seed, effort, timeLimit } = choices;
  const { mayStoreRows, ...others } = optionsOf(AUTO, {}, choices);
  if (Object.keys(others).length > 0) {
    throw new SepalError(
      "invalid-option",
      `The automatic model chooses its own ${showList(Object.keys(others))}. To set that yourself, name a kind with --model, such as randomForest.`,
    );
  }
  const given = Object.entries({ effort, timeLimit, mayStoreRows });
  const options = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  const automatic = { ...options, seed, metric };
  const estimator = TASKS[task].automatic(automatic);
  return { name: AUTO, steps: [estimator.kind], options, estimator, automatic };
}

/** The estimator that the flags ask for. A flag or an option that it has no use for is refused. */
export async function chooseModel(
  name: string,
  task: TaskName,
  goal: Goal,
  choices: Choices,
  preset: Preset,
): Promise<ChosenModel> {
  const metric = goal.key === undefined ? undefined : goal.metrics[goal.key];
  if (name === AUTO) return chooseAutomatic(task, metric, choices);
  if (choices.effort || choices.timeLimit) {
    const flag = choices.effort ? "--effort" : "--time-limit";
    throw new SepalError(
      "invalid-option",
      `${flag} does not apply to ${name}. Use it with --model ${AUTO}.`,
    );
  }
  const recipe = await findRecipe(name, task, preset);
  const { kind, options: known } = recipe.factory();
  const options = optionsOf(name, known, choices);
  const { maxCategories, ...own } = options;
  const steps = recipe.steps.map((step) =>
    maxCategories !== undefined && "maxCategories" in step.options
      ? withOptions(step, { maxCategories })
      : step,
  );
  // With no step to take it, the model refuses it.
  const isTaken = steps.some((step, at) => step !== recipe.steps[at]);
  const { seed } = choices;
  const plain = fromRecipe({ ...recipe, steps }, { seed, options: isTaken ? own : options });
  return {
    name,
    steps: [...recipe.steps.map((step) => step.kind), kind],
    options,
    estimator: (metric && TASKS[task].tuned?.(plain, metric)) ?? plain,
    parts: { steps, final: recipe.factory() },
    listsPredictions: recipe.listsPredictions,
  };
}
