// The commands and their flags. Each command's code loads only when it runs.

import type { Command, Option } from "commander";
import { positiveNumber, repeated, wholeNumber } from "../flags/parsers.js";
import { addReadFlags } from "../flags/read-flags.js";
import { parseSetting } from "../flags/settings.js";
import { examplesText, forceOption, needed } from "../flags/shared.js";
import {
  AUTO,
  modelNameParser,
  modelNames,
  withGoalFlags,
  withProblemFlags,
} from "../flags/training-flags.js";
import type { Preset } from "../preset.js";
import { queueOption } from "../queue.js";
import { threadsOption } from "../threads.js";

const COMPARED_ROWS = 10_000;

/** The first of each command is also in the program's own help. */
const EXAMPLES = [
  "compare --data penguins.csv --target species",
  "compare --data big.parquet --model forest --model boosting --max-rows 100000",
  "train --data penguins.csv --target species --out model.json",
  "train --data claims.csv --target outcome --positive fraud --cost 500:20 --effort best",
  "train --data staff.xlsx --model gradientBoosting --set classWeight=balanced",
  "test --load model.json --data next-year.csv",
  "predict --load model.json --data new.csv --keep id --out predictions.csv",
  "predict --load model.json island=Dream bill_length_mm=49.5 sex=NA",
  "predict --load model.json --json < new.csv",
];

function loadOption({ saved }: Preset): Option {
  return needed("--load <file>", "a model that train --out saved", saved);
}

function defineTrain(program: Command, preset: Preset): Command {
  const withoutData = preset.model ? `, or ${preset.model.name} without --data` : "";
  return withGoalFlags(withProblemFlags(program.command("train"), preset))
    .description("find a model, score it on held-out rows, and save it")
    .option(
      "--model <kind>",
      `${modelNames(preset)} (default: ${AUTO}${withoutData})`,
      modelNameParser(preset),
    )
    .option("--time-limit <seconds>", "then take the best automatic model so far", positiveNumber)
    .option("--set <option=value>", "an option of the model (repeatable)", repeated(parseSetting))
    .option("--epochs <count>", "for a network: passes over the rows", wholeNumber(1))
    .option("--learning-rate <rate>", "for a network or a boosted model", positiveNumber)
    .option("--hidden <sizes>", "for a network: hidden units, such as 8 or 32,16", (text) =>
      text.split(",").map(wholeNumber(1)),
    )
    .option("--cv <folds>", "also cross-validate", wholeNumber(2))
    .option("--brief", "print the scores, without the loss and each prediction")
    .option("--out <file>", "save a model of all rows")
    .addOption(forceOption())
    .addOption(queueOption())
    .action(async (flags) => (await import("./train.js")).runTrain(flags, preset));
}

function defineTest(program: Command, preset: Preset): Command {
  return program
    .command("test")
    .description("score a saved model on a file that has the true answers")
    .addOption(loadOption(preset))
    .requiredOption("--data <file>", "a table, or - for standard input")
    .option("--target <column>", "the column of true answers (default: the model's target)")
    .action(async (flags) => (await import("./test.js")).runTest(flags, preset));
}

function definePredict(program: Command, preset: Preset): Command {
  return program
    .command("predict")
    .description("give a saved model's answers for new rows")
    .argument("[values...]", "one row: a value for each column in order, or name=value pairs")
    .addOption(loadOption(preset))
    .option("--data <file>", "a table of rows (default: standard input)")
    .option("--keep <column>", "copy a column, such as an id, to the output", repeated(String))
    .option("--out <file>", "write to a file (default: standard output)")
    .addOption(forceOption())
    .action(async (values, flags) =>
      (await import("./predict.js")).runPredict(values, flags, preset),
    );
}

function defineCompare(program: Command, preset: Preset): Command {
  return withGoalFlags(withProblemFlags(program.command("compare"), preset))
    .description("score every model on the same folds, beside a baseline")
    .option("--model <kind>", "only this model (repeatable)", repeated(modelNameParser(preset)))
    .option("--cv <folds>", "the number of folds (default: 5)", wholeNumber(2))
    .option("--max-rows <count>", "sample a longer table", wholeNumber(10), COMPARED_ROWS)
    .addOption(queueOption())
    .action(async (flags) => (await import("./compare.js")).runCompare(flags, preset));
}

/** Gives a program `train`, `test`, `predict` and `compare`. */
export function addTableCommands(program: Command, preset: Preset = {}): Command {
  const { examples = [] } = preset;
  const help = (lines: readonly string[]): string => examplesText(program.name(), lines);
  const overview = [...examples];
  for (const define of [defineTrain, defineTest, definePredict, defineCompare]) {
    const command = define(program, preset);
    const isOwn = (line: string): boolean => line.split(" ")[0] === command.name();
    addReadFlags(command.option("--json", "print JSON").addOption(threadsOption()));
    command.addHelpText("after", help([...examples, ...EXAMPLES].filter(isOwn)));
    overview.push(...EXAMPLES.filter(isOwn).slice(0, 1));
  }
  return program.addHelpText("after", help(overview));
}
