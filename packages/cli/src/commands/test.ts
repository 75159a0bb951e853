import { targetIn } from "@sepal/eval";
import type { TestFlags } from "../flags/flags.js";
import { withFlags } from "../flags/spelling.js";
import { readLabelled } from "../input/labelled-rows.js";
import { loadSaved } from "../input/saved-model.js";
import { nameOf, openSource } from "../input/source.js";
import { unknownCategories } from "../input/unknown-categories.js";
import { changesIn, driftWarnings } from "../monitor/drift.js";
import { compareWithEstimate } from "../monitor/expected.js";
import { trainingRowsWarning } from "../monitor/training-rows.js";
import { predicting } from "../pace.js";
import type { Preset } from "../preset.js";
import { printResult } from "../render/result.js";
import { testText } from "../render/test.js";
import type { TestResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { withPool } from "../threads.js";

const WORSE =
  "The score is worse than expected, by more than chance. Mend any column that has changed by mistake, or else train on newer rows.";

async function test(flags: TestFlags, preset: Preset): Promise<TestResult> {
  const saved = await loadSaved(flags.load, preset);
  const { model } = saved;
  const task = model.spec.task.name;
  const read = await readLabelled(await openSource(flags.data), saved, flags);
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
  const allNotes = [
    ...read.X.warningParts,
    ...read.notes,
    ...notes,
    ...unknownCategories(model, X),
  ];
  return {
    data: nameOf(flags.data),
    task,
    ...named,
    ...TASKS[task].summarise(y, model),
    features: model.usedColumns,
    ...figures,
    expected,
    drift,
    notes: allNotes.map(withFlags),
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
