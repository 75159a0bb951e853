// The flags that `train` and `compare` share.
import { findModelName, MODEL_NAMES } from "@sepal/eval";
import { SepalError, show } from "@sepal/linalg";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Preset } from "../preset.js";
import type { GoalFlags } from "./flags.js";
import { addSplitFlags, dropOption, needed, seedOption, taskOption } from "./shared.js";

/** What `--model` calls the automatic model. */
export const AUTO = "auto";

export function withProblemFlags(command: Command, { table }: Preset): Command {
  command
    .addOption(needed("--data <file>", "a table, or - for standard input", table))
    .option("--target <column>", "the column to predict (default: the last)")
    .addOption(taskOption())
    .addOption(dropOption());
  return addSplitFlags(command).addOption(seedOption(0));
}

export function modelNames({ model }: Preset): string {
  return [AUTO, ...MODEL_NAMES, ...(model ? [model.name] : [])].join(", ");
}

export function modelNameParser(preset: Preset): (text: string) => string {
  return (text) => {
    const own = [AUTO, preset.model?.name].find((known) => known === text.toLowerCase());
    const name = own ?? findModelName(text);
    if (name) return name;
    throw new SepalError(
      "invalid-option",
      `There is no model ${show(text)}. --model takes ${modelNames(preset)}.`,
    );
  };
}

function parseCost(text: string): GoalFlags["cost"] {
  // A comma could be part of a number.
  const [miss, falseAlarm, ...rest] = text.split(":").map(Number);
  if (rest.length === 0 && [miss, falseAlarm].every((cost) => cost > 0 && Number.isFinite(cost))) {
    return { miss, falseAlarm };
  }
  throw new InvalidArgumentError("Write the costs of a miss and of a false alarm, as in 500:20.");
}

export function withGoalFlags(command: Command): Command {
  return command
    .addOption(
      new Option("--effort <level>", "the automatic model's work (default: standard)").choices([
        "quick",
        "standard",
        "best",
      ]),
    )
    .option("--metric <name>", "what to choose by, such as logLoss, f1, rocAuc or mae")
    .addOption(
      new Option("--cost <miss:alarm>", "choose by the costs of a miss and of a false alarm")
        .argParser(parseCost)
        .conflicts("metric"),
    )
    .option("--positive <class>", "the class to find (default: true, 1 or yes, else the rarer)");
}
