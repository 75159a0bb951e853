import type { ReadOptions } from "@sepal/datasets";
import type { ColumnKind } from "@sepal/linalg";
import { type Command, InvalidArgumentError, Option } from "commander";
import { repeated, wholeNumber } from "./parsers.js";

const FORMATS = ["csv", "xlsx", "parquet", "arrow", "json", "jsonl", "arff", "pickle"] as const;
const KINDS: readonly ColumnKind[] = ["number", "boolean", "date", "string"];
const NAMED_DELIMITERS = new Map([
  ["tab", "\t"],
  ["\\t", "\t"],
  ["space", " "],
]);

/** The flags for reading a file, under the names of `readTable`'s options. */
export type ReadFlags = Omit<ReadOptions, "columns" | "like">;

function addKind(text: string, earlier: ReadFlags["kinds"]): ReadFlags["kinds"] {
  const [, column, named] = /^(.*)=([^=]*)$/s.exec(text) ?? [];
  const kind = KINDS.find((candidate) => candidate === named);
  if (kind) return { ...earlier, [column]: kind };
  throw new InvalidArgumentError(`Write COLUMN=KIND, where KIND is one of ${KINDS.join(", ")}.`);
}

function addLines(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(",").map(wholeNumber(1))];
}

function readFlags(): Option[] {
  return [
    new Option("--format <name>", "the file's format").choices(FORMATS),
    new Option("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)"),
    new Option("--delimiter <character>", "what separates cells; also tab or space").argParser(
      (text) => NAMED_DELIMITERS.get(text) ?? text,
    ),
    new Option("--quote <character>", "what surrounds quoted cells"),
    new Option("--no-quote", "quotes are ordinary characters"),
    new Option("--header <line>", "the line that names the columns").argParser(wholeNumber(1)),
    new Option("--no-header", "the first line is data"),
    new Option("--skip-lines <lines>", "lines to leave out, such as 2,17").argParser(addLines),
    new Option("--sheet <name>", "a workbook's sheet, by name or position").argParser((text) =>
      // Sheets are often named after years, and seldom number a hundred.
      /^[1-9]\d?$/.test(text) ? Number(text) : text,
    ),
    new Option("--decimal <mark>", "the decimal mark").choices([".", ","]),
    new Option("--date-order <order>", "how to read 01/02/2024").choices(["dmy", "mdy"]),
    new Option("--missing <text>", "what marks a missing value (repeatable)").argParser(
      repeated(String),
    ),
    // Without its opposite, commander would count the flag below as given.
    new Option("--usual-missing").hideHelp(),
    new Option("--no-usual-missing", "NA, null, ? and the like are ordinary text"),
    new Option("--kinds <column=kind>", `${KINDS.join(", ")} (repeatable)`).argParser(addKind),
  ];
}

/** Gives a command the flags for reading a file. */
export function addReadFlags(command: Command): Command {
  const heading = "Reading a file (each is inferred, and a message says when one is needed):";
  for (const option of readFlags()) command.addOption(option.helpGroup(heading));
  return command;
}

/** Those of a command's flags that are options of `readTable`, and were given. */
export function readOptionsOf(flags: ReadFlags): ReadFlags {
  const names = new Set(readFlags().map((option) => option.attributeName()));
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.has(name)));
}
