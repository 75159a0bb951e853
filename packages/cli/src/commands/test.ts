import type { Table } from "@sepal/datasets";
import { targetIn } from "@sepal/eval";
import { type Column, type Message, SepalError, show, showList } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";
import { shareOfTrainingRows } from "@sepal/models/internal";
import type { TestFlags } from "../flags/flags.js";
import { readOptionsOf } from "../flags/read-flags.js";
import { withFlags } from "../flags/spelling.js";
import { checkHas, lacking, type ModelRows, readModelRows } from "../input/model-rows.js";
import { loadSaved, type SavedModel } from "../input/saved-model.js";
import { nameOf, openSource } from "../input/source.js";
import { unknownCategories } from "../input/unknown-categories.js";
import { changesIn, driftWarnings } from "../monitor/drift.js";
import { compareWithEstimate } from "../monitor/expected.js";
import { predicting } from "../pace.js";
import type { Preset } from "../preset.js";
import { printResult } from "../render/result.js";
import { testText } from "../render/test.js";
import type { TestResult } from "../results.js";
import { holdsTarget } from "../tasks/answers.js";
import { TASKS } from "../tasks/index.js";
import { withPool } from "../threads.js";

/** A few rows of a new file may equal training rows by chance. */
const NOTABLE_SHARE = 0.1;
const WORSE =
  "The score is worse than expected, by more than chance. Mend any column that has changed by mistake, or else train on newer rows.";

/** The rows, and the column that `--target` names, or the model does, or that alone could be it. */
export async function readLabelled(
  saved: SavedModel,
  flags: TestFlags,
): Promise<{ X: Table; target: Column; notes: Message[] }> {
  const { model } = saved;
  const task = TASKS[model.spec.task.name];
  const source = await openSource(flags.data);
  const read = (name?: string): Promise<ModelRows> =>
    readModelRows(
      source,
      saved,
      readOptionsOf(flags),
      name === undefined ? undefined : [task.targetColumn(model, name)],
    );

  const known = flags.target ?? model.metadata.target?.name;
  let rows = await read(known);
  if (rows.X.rowCount === 0) throw new SepalError("invalid-input", "The file has no rows of data.");
  const candidates = flags.target === undefined ? rows.others : rows.file.columns;
  if (known !== undefined && lacking([known], candidates).length === 0) {
    return { X: rows.X, target: rows.file.select(known).columns[0], notes: [] };
  }
  if (flags.target !== undefined) checkHas(rows.file, [flags.target]);
  if (known !== undefined) rows = await read();
  const found = rows.others.filter((column) => holdsTarget(model, column, rows.file));
  if (found.length !== 1) {
    const absent = known === undefined ? "" : `The file has no column ${show(known)}. `;
    const doubt =
      found.length === 0
        ? "No column holds what the model predicts"
        : `The target could be in any of ${showList(found.map(({ name }) => name))}`;
    throw new SepalError(
      "missing-column",
      `${absent}${doubt}. Name its column with --target, or use predict if the file has none.`,
    );
  }
  const { name } = found[0];
  const { X, file } = await read(name);
  const note = `The target is taken from ${show(name)}. --target names another.`;
  return { X, target: file.select(name).columns[0], notes: [[note]] };
}

export function trainingRowsWarning(model: Predictor, X: Table): string[] {
  const share = shareOfTrainingRows(model, X);
  if (!(share >= NOTABLE_SHARE)) return [];
  const which = share === 1 ? "These are" : `About ${Math.round(100 * share)}% of these are`;
  return [
    `${which} the model's training rows, so this score flatters it. Test on rows that it has not seen, or go by the score that train printed.`,
  ];
}

async function test(flags: TestFlags, preset: Preset): Promise<TestResult> {
  const saved = await loadSaved(flags.load, preset);
  const { model } = saved;
  const task = model.spec.task.name;
  const read = await readLabelled(saved, flags);
  const { rows, y, notes } = targetIn(read.target, task);
  const X = rows.length < read.X.rowCount ? read.X.take(rows) : read.X;
  const named = { target: read.target.name, unit: model.metadata.target?.notation?.unit };
  const predicted = await withPool(flags.threads, (pool) =>
    predicting(model, X, pool, (options) => TASKS[task].predict(model, X, options)),
  );
  const scored = { ...named, X, y, ...predicted };
  const { warnings, ...figures } = TASKS[task].figures(model, scored);
  const expected = compareWithEstimate(model, scored);
  const drift = changesIn(model, X);
  const said = [...read.X.warningParts, ...read.notes, ...notes, ...unknownCategories(model, X)];
  return {
    data: nameOf(flags.data),
    task,
    ...named,
    ...TASKS[task].summarise(y, model),
    features: model.usedColumns,
    ...figures,
    expected,
    drift,
    notes: said.map(withFlags),
    warnings: [
      ...warnings,
      ...trainingRowsWarning(model, X),
      ...(expected?.worse ? [WORSE] : []),
      ...driftWarnings(drift),
    ],
  };
}

export async function runTest(flags: TestFlags, preset: Preset): Promise<void> {
  printResult(await test(flags, preset), testText, flags);
}
