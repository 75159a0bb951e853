import { Table } from "@sepal/datasets";
import { foldsFor, holdOutFor, type Problem, subsetOf } from "@sepal/eval";
import { checkLimit, printable, showList } from "@sepal/linalg";
import {
  type Estimator,
  type Executor,
  type MLPDetails,
  type Model,
  type PipelineDetails,
  type Predictor,
  saveModel,
} from "@sepal/models";
import { sketchRows, withMetadata } from "@sepal/models/internal";
import { type ChosenModel, chooseModel, presetModelFor } from "../choose-model.js";
import type { TrainFlags } from "../flags/flags.js";
import { withFlags } from "../flags/spelling.js";
import { type LoadedProblem, loadProblem, withLaterRowsIfWorse } from "../input/problem.js";
import { pathOf } from "../input/source.js";
import { checkOutputs, MODEL_FILE, writeOutput } from "../outputs.js";
import { predicting } from "../pace.js";
import type { Preset } from "../preset.js";
import { printResult } from "../render/result.js";
import { trainText } from "../render/train.js";
import type { HeldOutRow, TrainResult } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { count, print } from "../terminal/output.js";
import { withProgress } from "../terminal/progress.js";
import { withPool } from "../threads.js";
import { validate } from "../validate.js";

const DEFAULT_MODEL = "randomForest";
/** Of 5,000 epochs, that is every 200th. */
const LOSS_STEPS = 25;
/** Eight bytes in base 64. */
const SAVED_CELL_CHARACTERS = 32 / 3;

function fit(
  label: string,
  estimator: Estimator,
  { X, y, groups }: Problem,
  pool?: Executor,
): Promise<Predictor> {
  return withProgress(label, (onProgress) =>
    estimator.fitAsync(X, y, { groups, pool, onProgress }),
  );
}

async function fitToSave(
  { name, estimator }: ChosenModel,
  { problem, target, summary }: LoadedProblem,
  pool?: Executor,
): Promise<Predictor> {
  const { X, task } = problem;
  if (name === "kNeighbors") {
    const characters = Math.floor(X.rowCount * X.columns.length * SAVED_CELL_CHARACTERS);
    checkLimit("savedCharacters", characters, "A saved kNeighbors holds every row, so its text");
  }
  const toSave = TASKS[task].toSave?.(estimator, problem, summary.seed) ?? estimator;
  const model = await fit("Training on all rows", toSave, problem, pool);
  return withMetadata(model, {
    target: {
      name: target.name,
      kind: target.kind,
      ...(target.notation && { notation: target.notation }),
    },
    rowSketch: sketchRows(model, X),
  });
}

/** A network's loss, summed over the rows, at even steps and at the end. */
function lossOf(model: Predictor, rows: number): TrainResult["loss"] {
  const { final } = model as { final?: PipelineDetails["final"] & Partial<MLPDetails> };
  const curve = final?.kind.startsWith("mlp") && final.lossCurve;
  if (!curve) return undefined;
  const step = Math.ceil(curve.length / LOSS_STEPS);
  return [...curve.keys()]
    .filter((epoch) => epoch % step === 0 || epoch === curve.length - 1)
    .map((epoch) => ({ epoch, loss: curve[epoch] * rows }));
}

function heldOutRows(model: Model, { X, y, rows }: Problem): HeldOutRow[] {
  const probabilities = model.predictProba(X);
  const { data, cols } = probabilities;
  return model
    .labelsOf(probabilities)
    .map((predicted, at) => ({
      row: rows[at] + 1,
      actual: y[at],
      predicted,
      probability: data[at * cols + model.classes.indexOf(predicted)],
    }))
    .sort((a, b) => a.row - b.row);
}

/** The scores, and the model to save if there is to be one. */
async function train(
  flags: TrainFlags,
  preset: Preset,
  pool?: Executor,
): Promise<{ result: TrainResult; toSave?: Predictor }> {
  const { seed } = flags;
  const loaded = await loadProblem(flags, preset);
  const { task } = loaded.problem;
  const name = flags.model ?? presetModelFor(task, flags.data, preset)[0] ?? DEFAULT_MODEL;
  const chosen = await chooseModel(name, task, flags, preset);
  const { estimator, steps, options } = chosen;
  const splitsOf = (problem: Problem): Splits => ({
    holdOut: holdOutFor(problem, { seed }),
    folds: flags.cv === undefined ? undefined : foldsFor(problem, { cv: flags.cv, seed }),
  });
  let splits = splitsOf(loaded.problem);

  // The largest fit comes first, so that a table that is too large is refused before any other.
  const toSave = flags.out === undefined ? undefined : await fitToSave(chosen, loaded, pool);
  const { problem, summary } = await withLaterRowsIfWorse(loaded, estimator, pool);
  if (problem !== loaded.problem) splits = splitsOf(problem);
  const { holdOut, folds } = splits;
  const cv =
    folds &&
    (await withProgress("Cross-validating", (onProgress) =>
      validate(estimator, problem, { cv: folds, pool, onProgress }),
    ));

  const [training, held] = [holdOut.train, holdOut.test].map((rows) => subsetOf(problem, rows));
  const model = await fit("Training", estimator, training, pool);
  const rows = { X: new Table(held.X), y: held.y, target: problem.target, trainedOn: training.y };
  const { warnings, ...figures } = await predicting(model, rows.X, pool, (running) =>
    TASKS[task].score(model, rows, running),
  );

  const features = (toSave ?? model).usedColumns;
  const unused = summary.features.filter((feature) => !features.includes(feature));
  const doubts = [...(folds?.warnings ?? []), ...holdOut.warnings].map(withFlags);
  const result = {
    ...summary,
    features,
    notes: summary.notes.concat(
      unused.length > 0 ? `The model makes no use of ${showList(unused)}.` : [],
    ),
    warnings: [
      ...new Set(
        [summary.warnings, doubts, warnings, model.warnings, toSave?.warnings ?? []].flat(),
      ),
    ],
    model: name,
    steps,
    options,
    trainRows: training.y.length,
    ...figures,
    loss: lossOf(model, training.y.length),
    predictions: chosen.recipe.listsPredictions ? heldOutRows(model as Model, held) : undefined,
    cv: cv && { folds: cv.scores.length, ...cv.pooled, scores: cv.scores },
  };
  return { result, toSave };
}

interface Splits {
  readonly holdOut: ReturnType<typeof holdOutFor>;
  readonly folds?: ReturnType<typeof foldsFor>;
}

export async function runTrain(flags: TrainFlags, preset: Preset): Promise<void> {
  const { data, out, force, json } = flags;
  const rules = { force, inputs: data === undefined ? [] : [pathOf(data)] };
  const output = out === undefined ? undefined : { flag: "--out", path: out, kind: MODEL_FILE };
  if (output) await checkOutputs([output], rules);
  const { result, toSave } = await withPool(flags.threads, (pool) => train(flags, preset, pool));

  // The scores outlive a failure to save. JSON is one value, so it waits to say what was saved.
  if (!json) printResult(result, trainText, flags);
  let saved: TrainResult["saved"];
  try {
    if (output && toSave) {
      await writeOutput(output, saveModel(toSave), rules);
      saved = { path: output.path, rows: result.rows };
    }
  } finally {
    if (json) printResult({ ...result, saved }, trainText, flags);
  }
  if (saved && !json) {
    print(
      `Saved to ${printable(saved.path)}: the same model, trained again on all ${count(saved.rows, "row")}.`,
    );
  }
}
