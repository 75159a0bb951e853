// Flags that several commands take.
import { type Command, Option } from "commander";
import { repeated, wholeNumber } from "./parsers.js";

const MAX_SEED = 2 ** 32 - 1;

/** Under the names of `toProblem`'s options. */
export interface SplitFlags {
  readonly groups?: string;
  readonly use?: readonly string[];
  readonly time?: string;
}

/** Gives a command the flags that overrule what is inferred about leaks between rows and columns. */
export function addSplitFlags(command: Command): Command {
  return command
    .option("--use <column>", "keep a column that would be left out (repeatable)", repeated(String))
    .option("--groups <column>", "keep rows with the same value on one side of every split")
    .option("--time <column>", "train on earlier rows and score on later ones");
}

export function taskOption(): Option {
  return new Option(
    "--task <name>",
    "predict a class or a number (default: by the target's values)",
  ).choices(["classification", "regression"]);
}

export function dropOption(): Option {
  return new Option("--drop <column>", "leave a column out (repeatable)").argParser(
    repeated(String),
  );
}

export function seedOption(byDefault: number): Option {
  return new Option("--seed <number>", "decides the splits and the models")
    .argParser(wholeNumber(0, MAX_SEED))
    .default(byDefault);
}

export function forceOption(): Option {
  return new Option("--force", "replace a file that this command did not write");
}

/** A flag that must be given, unless the preset has something to put in its place. */
export function needed(flags: string, description: string, fallback?: { name: string }): Option {
  return fallback
    ? new Option(flags, `${description} (default: ${fallback.name})`)
    : new Option(flags, description).makeOptionMandatory();
}

/** The end of a command's help. Each line follows the program's name. */
export function examplesText(name: string, lines: readonly string[]): string {
  return ["\nExamples:", ...lines.map((line) => `${name} ${line}`)].join("\n  ");
}
