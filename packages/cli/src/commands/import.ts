// `sepal import`: saves a model of LightGBM's or XGBoost's as one of Sepal's.
import { readFile } from "node:fs/promises";
import { fileError } from "@sepal/datasets/node";
import { SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { ImportOptions } from "@sepal/models/import";
import type { Command } from "commander";
import { anyNumber, repeated, wholeNumber } from "../flags/parsers.js";
import { forceOption } from "../flags/shared.js";
import { checkOutputs, MODEL_FILE, writeOutput } from "../outputs.js";
import { featureList } from "../render/feature-list.js";
import { count, note, print, printJson } from "../terminal/output.js";

type Categories = NonNullable<ImportOptions["categories"]>[string];

interface ImportFlags extends Omit<ImportOptions, "categories"> {
  readonly categories?: readonly (readonly [string, Categories])[];
  readonly out: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const HELP = `
A list is names between commas, or a JSON array.

Examples:
  sepal import lightgbm.txt --classes stayed,churned --out model.json
  sepal import xgboost.ubj --categories plan=basic,plus,pro --out model.json`;

function parseList(text: string): string[] {
  if (!text.startsWith("[")) return text.split(",").map((item) => item.trim());
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new SepalError("invalid-option", `${show(text)} is not a JSON array.`, { cause });
  }
}

/** Labels that all spell whole numbers, or true and false, are those, as they are in a table. */
function parseLabels(text: string): Label[] {
  const labels = parseList(text);
  const areAll = (pattern: RegExp): boolean =>
    !text.startsWith("[") && labels.every((label) => pattern.test(label));
  if (areAll(/^(?:0|-?[1-9]\d{0,14})$/)) return labels.map(Number);
  return areAll(/^(?:true|false)$/i) ? labels.map((label) => /^t/i.test(label)) : labels;
}

function parseCategories(text: string): readonly [string, Categories] {
  const [, column, list] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (column) return [column, list === "codes" ? list : parseList(list)];
  throw new SepalError(
    "invalid-option",
    `--categories takes a column and its categories, such as plan=basic,pro, not ${show(text)}.`,
  );
}

function parseIterations(text: string): ImportOptions["iterations"] {
  return text === "best" || text === "all" ? text : wholeNumber(1)(text);
}

async function runImport(path: string, flags: ImportFlags): Promise<void> {
  const { out, force, json, categories, ...options } = flags;
  const output = { flag: "--out", path: out, kind: MODEL_FILE };
  const rules = { force, inputs: [path] };
  await checkOutputs([output], rules);
  const bytes = await readFile(path).catch((error) => {
    throw fileError("read", path, error);
  });
  const [{ importModel }, { saveModel }] = await Promise.all([
    import("@sepal/models/import"),
    import("@sepal/models"),
  ]);
  const model = importModel(bytes, {
    ...options,
    categories: Object.fromEntries(categories ?? []),
  });
  await writeOutput(output, saveModel(model), rules);

  const { nIter: rounds, usedColumns: features, warnings } = model;
  const classes = "classes" in model ? model.classes : undefined;
  const notes = [
    ...(classes?.every((label, code) => label === code) && !flags.classes
      ? ["The file has no names for its classes, so they are numbered. --classes names them."]
      : []),
    ...(model.schema.named
      ? []
      : ["The file has no names for its columns, so they go by position. --columns names them."]),
  ];
  if (json) {
    const task = model.spec.task.name;
    return printJson({ task, classes, features, rounds, saved: { path: out }, notes, warnings });
  }
  for (const text of [...notes, ...warnings]) note(text);
  const target = classes ? `one of ${showList(classes)}` : "a number";
  print(
    `It predicts ${target}, with ${count(rounds, "round")} of trees on ${count(features.length, "column")}: ${featureList(features)}.\nSaved to ${out}.`,
  );
}

export function addImportCommand(program: Command): Command {
  program
    .command("import")
    .description("save a model that LightGBM or XGBoost trained as a Sepal model")
    .argument("<file>", "LightGBM's text file, or XGBoost's JSON or UBJSON")
    .requiredOption("--out <file>", "where to save the model")
    .option("--classes <list>", "the labels of class 0, class 1 and so on", parseLabels)
    .option("--columns <list>", "a name for each column, in the order of training", parseList)
    .option(
      "--categories <column=list>",
      "the names of a column's codes 0, 1 and so on, or column=codes (repeatable)",
      repeated(parseCategories),
    )
    .option(
      "--category-columns <list>",
      "for LightGBM: the columns that had pandas' category type",
      parseList,
    )
    .option(
      "--missing <number>",
      "for XGBoost: the number that stood for a missing value",
      anyNumber,
    )
    .option("--iterations <count>", "the rounds to keep, or all (default: best)", parseIterations)
    .addOption(forceOption())
    .option("--json", "print JSON")
    .addHelpText("after", HELP)
    .action(runImport);
  return program;
}
