// Flags that several commands take.
import { type Command, Option } from "commander";
import { repeated } from "./parsers.js";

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

export function forceOption(): Option {
  return new Option("--force", "replace a file that this command did not write");
}

/** A flag that must be given, unless the preset has something to put in its place. */
export function needed(flags: string, description: string, fallback?: { name: string }): Option {
  return fallback
    ? new Option(flags, `${description} (default: ${fallback.name})`)
    : new Option(flags, description).makeOptionMandatory();
}
