import { foldsFor } from "@sepal/eval";
import { printable } from "@sepal/linalg";
import { type Executor, saveModel } from "@sepal/models";
import type { TrainFlags } from "../flags/flags.js";
import { AUTO } from "../flags/training-flags.js";
import { loadProblem, withFeatures } from "../input/problem.js";
import { pathOf } from "../input/source.js";
import { checkOutputs, MODEL_FILE, writeOutput } from "../outputs.js";
import type { Preset } from "../preset.js";
import { withExecutor } from "../queue.js";
import { printResult } from "../render/result.js";
import { trainText } from "../render/train.js";
import type { TrainResult } from "../results.js";
import { count, print } from "../terminal/output.js";
import { trainAutomatic } from "../training/automatic.js";
import { chooseModel, presetModelFor } from "../training/choose-model.js";
import { type Goal, goalOf } from "../training/goal.js";
import { withTrainingMetadata } from "../training/metadata.js";
import { trainOneKind } from "../training/one-kind.js";
import type { Trained } from "../training/trained.js";

/** What `--brief` leaves out. */
const DETAILS = { loss: undefined, predictions: undefined };

async function train(
  flags: TrainFlags,
  preset: Preset,
  pool?: Executor,
): Promise<{ result: TrainResult; trained: Trained; goal: Goal }> {
  const loaded = await loadProblem(flags, preset);
  const { task } = loaded.problem;
  const name = flags.model ?? presetModelFor(task, flags.data, preset)[0] ?? AUTO;
  const goal = goalOf(loaded.problem, flags);
  const chosen = await chooseModel(name, task, goal, flags, preset);
  // Too many folds are refused before any fit.
  if (flags.cv !== undefined) foldsFor(loaded.problem, { cv: flags.cv });

  const training = { flags, chosen, goal, pool };
  const trained = await (chosen.automatic ? trainAutomatic : trainOneKind)(loaded, training);
  const { summary, model, scores, warnings } = trained;

  const { notes, ...inUse } = withFeatures(summary, model);
  const result = {
    ...inUse,
    notes: [...notes, ...goal.notes],
    warnings: [...new Set([...summary.warnings, ...warnings])].filter(
      (text) => !notes.includes(text),
    ),
    model: name,
    steps: chosen.steps,
    options: chosen.options,
    metric: Object.keys(goal.metrics)[0],
    ...scores,
  };
  return { result, trained, goal };
}

export async function runTrain(flags: TrainFlags, preset: Preset): Promise<void> {
  const { data, out, force, json } = flags;
  const rules = { force, inputs: data === undefined ? [] : [pathOf(data)] };
  const output = out === undefined ? undefined : { flag: "--out", path: out, kind: MODEL_FILE };
  if (output) await checkOutputs([output], rules);
  const { result, trained, goal } = await withExecutor(flags, (pool) => train(flags, preset, pool));

  // The scores outlive a failure to save. JSON is one value, so it waits to say what was saved.
  if (!json) printResult(flags.brief ? { ...result, ...DETAILS } : result, trainText, flags);
  let saved: TrainResult["saved"];
  try {
    if (output) {
      await writeOutput(output, saveModel(withTrainingMetadata(trained, goal, flags)), rules);
      saved = { path: output.path, rows: result.rows };
    }
  } finally {
    if (json) printResult({ ...result, saved }, trainText, flags);
  }
  if (saved && !json) {
    const which = result.model === AUTO ? "this model, trained" : "the same model, trained again";
    print(`Saved to ${printable(saved.path)}: ${which} on all ${count(saved.rows, "row")}.`);
  }
}
