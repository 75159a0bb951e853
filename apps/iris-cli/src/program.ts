// The commands and their flags. Each command's code loads only when it runs.
import {
  addReadFlags,
  type Command,
  createProgram,
  positiveNumber,
  repeated,
  threadsOption,
  wholeNumber,
} from "@sepal/eval/cli";
import { MODEL_NAMES, parseModelName } from "./model-names.js";
import { parseSetting } from "./settings.js";

const MAX_SEED = 2 ** 32 - 1;
const COMPARED_ROWS = 10_000;
const LOAD = "a model that train --out saved (default: the Iris study's)";

function withExamples(command: Command, ...lines: string[]): Command {
  return command.addHelpText("after", `\nExamples:\n  ${lines.join("\n  ")}`);
}

function withProblemFlags(command: Command): Command {
  return command
    .option("--data <file>", "a table, or - for standard input (default: Iris)")
    .option("--target <column>", "the column of classes (default: the last)")
    .option("--drop <column>", "leave a column out (repeatable)", repeated(String))
    .option("--seed <number>", "decides the splits and the models", wholeNumber(0, MAX_SEED), 0);
}

function withCommonFlags(command: Command): Command {
  return addReadFlags(command.option("--json", "print JSON").addOption(threadsOption()));
}

function defineTrain(program: Command): void {
  const command = withProblemFlags(program.command("train"))
    .summary("score a model on held-out rows, and save it")
    .description(
      "Train on three quarters of the rows and score on the rest. Without --data it is the Iris study.",
    )
    .option(
      "--model <kind>",
      `${MODEL_NAMES.join(", ")} (default: randomForest with --data, else study)`,
      parseModelName,
    )
    .option("--set <option=value>", "an option of the model (repeatable)", repeated(parseSetting))
    .option("--epochs <count>", "for study and mlp: passes over the rows", wholeNumber(1))
    .option("--learning-rate <rate>", "for study, mlp and the boosted models", positiveNumber)
    .option("--hidden <sizes>", "for study and mlp: hidden units, such as 8 or 32,16", (text) =>
      text.split(",").map(wholeNumber(1)),
    )
    .option("--cv <folds>", "also cross-validate, on shuffled stratified folds", wholeNumber(2))
    .option("--out <file>", "then train on all rows, and save that model")
    .action(async (flags) => (await import("./commands/train.js")).runTrain(flags));
  withExamples(
    withCommonFlags(command),
    "iris-cli train --hidden 16 --epochs 2000 --cv 5",
    "iris-cli train --data penguins.csv --target species --out model.json",
    "iris-cli train --data staff.xlsx --model gradientBoosting --set classWeight=balanced",
  );
}

function defineTest(program: Command): void {
  const command = program
    .command("test")
    .description("score a saved model on a labelled file")
    .option("--load <file>", LOAD)
    .requiredOption("--data <file>", "a table with labels, or - for standard input")
    .option("--target <column>", "the column of labels (default: the one with the model's classes)")
    .action(async (flags) => (await import("./commands/test.js")).runTest(flags));
  withExamples(withCommonFlags(command), "iris-cli test --load model.json --data next-year.csv");
}

function definePredict(program: Command): void {
  const command = program
    .command("predict")
    .description("give the class and its probabilities for new rows")
    .argument("[values...]", "one row: a value for each column in order, or name=value pairs")
    .option("--load <file>", LOAD)
    .option("--data <file>", "a table of rows (default: standard input)")
    .option("--keep <column>", "copy a column, such as an id, to the output", repeated(String))
    .option("--out <file>", "write to a file (default: standard output)")
    .action(async (values, flags) =>
      (await import("./commands/predict.js")).runPredict(values, flags),
    );
  withExamples(
    withCommonFlags(command),
    "iris-cli predict 5.1 3.5 1.4 0.2",
    "iris-cli predict --load model.json island=Dream bill_length_mm=49.5 sex=NA",
    "iris-cli predict --load model.json --data new.csv --keep id --out predictions.csv",
    "iris-cli predict --load model.json --json < new.csv",
  );
}

function defineCompare(program: Command): void {
  const command = withProblemFlags(program.command("compare"))
    .description("score every model on the same folds, beside the majority baseline")
    .option("--model <kind>", "only this model (repeatable)", repeated(parseModelName))
    .option("--cv <folds>", "shuffled stratified folds (default: 5)", wholeNumber(2))
    .option("--max-rows <count>", "sample a longer table", wholeNumber(10), COMPARED_ROWS)
    .action(async (flags) => (await import("./commands/compare.js")).runCompare(flags));
  withExamples(
    withCommonFlags(command),
    "iris-cli compare --data titanic.csv --target Survived",
    "iris-cli compare --data big.parquet --model forest --model boosting --max-rows 100000",
  );
}

export function defineProgram(): Command {
  const program = createProgram("iris-cli", new URL("../package.json", import.meta.url));
  for (const define of [defineTrain, defineTest, definePredict, defineCompare]) define(program);
  return withExamples(
    program,
    "iris-cli                    # the Iris study",
    "iris-cli predict 5.1 3.5 1.4 0.2",
    "iris-cli compare --data penguins.csv --target species",
    "iris-cli train --data penguins.csv --target species --out model.json",
    "iris-cli predict --load model.json --data new.csv",
  );
}
