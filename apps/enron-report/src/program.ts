import {
  addReadFlags,
  type Command,
  createProgram,
  Option,
  repeated,
  threadsOption,
  wholeNumber,
} from "@sepal/cli";
import { SepalError } from "@sepal/linalg";
import { withoutAddresses } from "./addresses.js";
import type { Flags } from "./flags.js";
import { METRIC_TITLES } from "./study/metrics.js";

const NAME = "enron-report";
/** The published study's. */
const DEFAULT_SEED = 42;
const MAX_FOLDS = 10_000;

/** These change where a result goes and how soon, but not the result. */
const INCIDENTAL = ["out", "scores", "save-model", "json", "threads", "version"];

const EXAMPLES = `
Examples:
  ${NAME} --sample                  a fictional firm, with no download
  ${NAME} --download                the Enron table, fetched once
  ${NAME} --data titanic.csv --target Survived
  ${NAME} --data claims.xlsx --target outcome --positive fraud --id claim \\
      --drop-row TOTAL --metric f2 --scores ranking.csv --save-model model.json`;

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Collects, as they are parsed, the words of a command that gives the same result. */
function recordCommand(command: Command): string[] {
  const words = [NAME];
  for (const option of command.options) {
    if (INCIDENTAL.includes(option.name())) continue;
    command.on(`option:${option.name()}`, (value?: string) => {
      words.push(`--${option.name()}`, ...(value === undefined ? [] : [quoted(value)]));
    });
  }
  return words;
}

export function program(): Command {
  const command = createProgram(NAME, new URL("../package.json", import.meta.url))
    .optionsGroup("The table:")
    .option("--data <file>", "the Enron table or, with --target, any table")
    .addOption(
      new Option("--download", "fetch the Enron table if it is not found").conflicts([
        "data",
        "target",
      ]),
    )
    .addOption(
      new Option("--sample", "use a fictional firm").conflicts(["data", "download", "target"]),
    )
    .optionsGroup("Your own table:")
    .option("--target <column>", "the label, which has two values")
    .option("--positive <value>", "the value to look for (default: true, 1 or yes, else the rarer)")
    .option("--id <column>", "what names the rows (default: a column of ids, else row numbers)")
    .option("--drop <column>", "a column to leave out (repeatable)", repeated(String))
    .option("--drop-row <id>", "a row to leave out (repeatable)", repeated(String))
    .optionsGroup("Estimating:")
    .addOption(
      new Option("--metric <name>", "what to choose by (default: f2 for Enron, else f1)").choices(
        Object.keys(METRIC_TITLES),
      ),
    )
    .option(
      "--folds <count>",
      "splits to score on (default: 1000 for Enron, else by size)",
      wholeNumber(2, MAX_FOLDS),
    )
    .option(
      "--seed <number>",
      "seeds every split and model",
      wholeNumber(0, 2 ** 32 - 1),
      DEFAULT_SEED,
    )
    .addOption(threadsOption())
    .optionsGroup("Output:")
    .option("--out <file>", "where to write the page", `${NAME}.html`)
    .option("--scores <file>", "write the whole ranking as CSV")
    .option("--save-model <file>", "save the final model, for iris-cli predict and loadModel")
    .option("--json", "print the result as JSON in place of text")
    .addHelpText("after", EXAMPLES);
  const words = recordCommand(addReadFlags(command));
  return command.action(async (flags: Flags) => {
    const { run } = await import("./run.js");
    try {
      await run(flags, words.join(" "), command.version() as string);
    } catch (error) {
      // A message may quote a cell.
      throw error instanceof SepalError
        ? new SepalError(error.code, withoutAddresses(error.message))
        : error;
    }
  });
}
