import { type Column, SepalError, show, showList } from "@sepal/linalg";
import type { Label, Model } from "@sepal/models";
import type { TestFlags } from "../flags/flags.js";
import { classFinder, holdsClasses } from "../input/known-labels.js";
import { labelsIn } from "../input/labels.js";
import { readModelRows } from "../input/model-rows.js";
import { loadSaved } from "../input/saved-model.js";
import { nameOf } from "../input/source.js";
import { unknownCategories } from "../input/unknown-categories.js";
import type { Preset } from "../preset.js";
import { probabilitiesFor } from "../probabilities.js";
import { report } from "../render/report.js";
import { testText } from "../render/scores.js";
import type { TestResult } from "../results.js";
import { scoresOf } from "../scores.js";
import { count } from "../terminal/output.js";
import { withPool } from "../threads.js";

/** A saved model does not know its target's name, but it knows its classes. */
function findTarget(model: Model, others: readonly Column[]): Column {
  const found = others.filter((column) => holdsClasses(model, column));
  if (found.length === 1) return found[0];
  const problem =
    found.length === 0
      ? `No column holds the model's classes, ${showList(model.classes)}`
      : `The labels could be in any of ${showList(found.map(({ name }) => name))}`;
  throw new SepalError("missing-column", `${problem}. Name the column of labels with --target.`);
}

async function test(flags: TestFlags, preset: Preset): Promise<TestResult> {
  const model = await loadSaved(flags.load ?? preset.saved?.path);
  const named = flags.target === undefined ? undefined : [flags.target];
  const { X, file, others } = await readModelRows(model, flags, preset, named);
  if (X.rowCount === 0) throw new SepalError("invalid-input", "The file has no rows of data.");
  const target = named ? file.select(...named).columns[0] : findTarget(model, others);
  const { rows, y, notes } = labelsIn(target);
  if (!named)
    notes.unshift(`The labels are taken from ${show(target.name)}. --target names another.`);
  const classOf = classFinder(model);
  const classes = new Map([...new Set(y)].map((label) => [label, classOf(label)]));
  const unseen = [...classes.keys()].filter((label) => classes.get(label) === undefined);
  if (unseen.length === classes.size) {
    throw new SepalError(
      "invalid-input",
      `Column ${show(target.name)} holds ${showList(unseen)}, but the model's classes are ${showList(model.classes)}. Check --target and --load.`,
    );
  }

  const labelled = rows.length < X.rowCount ? X.take(rows) : X;
  const predicted = model.labelsOf(
    await withPool(flags.threads, (pool) => probabilitiesFor(model, labelled, pool)),
  );
  const truth = y.map((label) => classes.get(label) ?? label);
  // Labels are compared within one type, and an unseen one may be of another.
  const isMixed = unseen.some((label) => typeof label !== typeof model.classes[0]);
  const alike = (labels: Label[]): Label[] => (isMixed ? labels.map(String) : labels);
  const unseenRows = y.filter((label) => classes.get(label) === undefined).length;
  const warning = `The model has never seen ${showList(unseen)}, so it gets ${count(unseenRows, "row")} wrong for that alone.`;
  return {
    data: nameOf(flags.data),
    target: target.name,
    features: X.columnNames,
    classes: model.classes,
    unseen,
    ...scoresOf(alike(truth), alike(predicted)),
    notes: [...X.warnings, ...notes, ...unknownCategories(model, labelled)],
    warnings: unseen.length > 0 ? [warning] : [],
  };
}

export async function runTest(flags: TestFlags, preset: Preset): Promise<void> {
  report(await test(flags, preset), testText, flags);
}
