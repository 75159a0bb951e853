// The command and its flags. The rest loads only when it runs.
import { basename } from "node:path";
import { type Command, Option } from "commander";
import { repeated, wholeNumber } from "../flags/parsers.js";
import { addReadFlags } from "../flags/read-flags.js";
import {
  addSplitFlags,
  dropOption,
  examplesText,
  forceOption,
  seedOption,
  taskOption,
} from "../flags/shared.js";
import { withGoalFlags } from "../flags/training-flags.js";
import { queueOption } from "../queue.js";
import { threadsOption } from "../threads.js";
import type { ReportFlags, ReportPreset } from "./flags.js";

const DEFAULT_SEED = 42;
const MAX_FOLDS = 10_000;

/** These change where a result goes and how soon, but not the result. */
const INCIDENTAL = [
  "out",
  "scores",
  "save-model",
  "force",
  "json",
  "brief",
  "threads",
  "queue",
  "version",
];
/** The page is for others, who have no use for the author's folders. */
const PATHS = ["data", "load"];

const EXAMPLES = [
  "--data titanic.csv --target Survived",
  "--data claims.xlsx --target meanLabel --positive fraud --id claim \\\n      --drop-row TOTAL --cost 500:20 --scores ranking.csv --save-model model.json",
  "--load model.json --data next-year.csv",
];

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Collects, as they are parsed, the words of a command that gives the same result. */
function recordCommand(command: Command, name: string): string[] {
  const words = [name];
  for (const option of command.options) {
    if (INCIDENTAL.includes(option.name())) continue;
    command.on(`option:${option.name()}`, (value?: string) => {
      words.push(`--${option.name()}`);
      if (value === undefined) return;
      words.push(quoted(PATHS.includes(option.name()) ? basename(value) : value));
    });
  }
  return words;
}

/** Makes a command write reports. With a preset, it needs no table. */
export function defineReport(command: Command, preset?: ReportPreset): Command {
  const name = [command.parent?.name(), command.name()].filter(Boolean).join(" ");
  command
    .optionsGroup("Your table:")
    .addOption(
      new Option("--data <file>", "a table, or - for standard input").makeOptionMandatory(!preset),
    )
    .option("--target <column>", "the class or number to predict")
    .option("--load <file>", "report on this saved model, in place of training one")
    .addOption(taskOption())
    .option("--id <column>", "what names the rows (default: a column of ids, else row numbers)")
    .addOption(dropOption())
    .option("--drop-row <id>", "a row to leave out (repeatable)", repeated(String));
  withGoalFlags(addSplitFlags(command).optionsGroup("Estimating:"))
    .option(
      "--folds <count>",
      "splits to score on (default for your table: by size)",
      wholeNumber(2, MAX_FOLDS),
    )
    .addOption(seedOption(DEFAULT_SEED))
    .addOption(threadsOption())
    .addOption(queueOption())
    .optionsGroup("Output:")
    .option("--out <file>", "where to write the page", `${name.replace(" ", "-")}.html`)
    .option("--scores <file>", "write the whole ranking as CSV")
    .option("--save-model <file>", "save the final model, for sepal predict and loadModel")
    .addOption(forceOption())
    .option("--json", "print the result as JSON in place of text")
    .addOption(new Option("--brief", "print only the answer and the advice").conflicts("json"))
    .addHelpText("after", examplesText(name, EXAMPLES));
  const words = recordCommand(addReadFlags(command), name);
  return command.action(async (flags: ReportFlags) => {
    const { runReport } = await import("./run.js");
    const version = (command.parent ?? command).version() as string;
    await runReport(flags, { command: words.join(" "), version }, preset);
  });
}

/** Gives a program `report`. */
export function addReportCommand(program: Command): Command {
  const summary = "write a model up as a page that anyone can read and act on";
  defineReport(program.command("report").description(summary));
  return program;
}
