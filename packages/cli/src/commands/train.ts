import { checkOutputPath, writeFileAtomic } from "@sepal/datasets/node";
import { crossValidate, type Splitter } from "@sepal/eval";
import type { Matrix } from "@sepal/linalg";
import {
  type Executor,
  type Label,
  type MLPDetails,
  type Model,
  type PipelineDetails,
  saveModel,
} from "@sepal/models";
import type { TrainFlags } from "../flags/flags.js";
import { type Labelled, type LoadedProblem, loadProblem, takeRows } from "../input/problem.js";
import { pathOf } from "../input/source.js";
import type { Preset } from "../preset.js";
import { probabilitiesFor } from "../probabilities.js";
import { type ChosenModel, chooseModel, findRecipe } from "../recipes.js";
import { report } from "../render/report.js";
import { trainText } from "../render/train.js";
import type { FoldAccuracy, HeldOutRow, HeldOutScores, TrainResult } from "../results.js";
import { accuracyInterval, scoresOf } from "../scores.js";
import { classSizes, foldsFor, holdOut } from "../splits.js";
import { withProgress } from "../terminal/progress.js";
import { withPool } from "../threads.js";

/** With the study's 5,000 epochs, that is every 200th. */
const LOSS_STEPS = 25;

type Fitted = Model & PipelineDetails;

function fit(
  label: string,
  { estimator }: ChosenModel,
  { X, y }: Labelled,
  pool?: Executor,
): Promise<Fitted> {
  return withProgress(label, (onProgress) => estimator.fitAsync(X, y, { pool, onProgress }));
}

/** A network's loss, summed over the rows as the study has it, at even steps and at the end. */
function lossOf({ final }: Fitted, rows: number): TrainResult["loss"] {
  if (final.kind !== "mlp") return undefined;
  const { lossCurve } = final as Model & MLPDetails;
  const step = Math.ceil(lossCurve.length / LOSS_STEPS);
  return [...lossCurve.keys()]
    .filter((epoch) => epoch % step === 0 || epoch === lossCurve.length - 1)
    .map((epoch) => ({ epoch, loss: lossCurve[epoch] * rows }));
}

async function validate(
  { estimator }: ChosenModel,
  { X, y }: Labelled,
  cv: Splitter,
  pool?: Executor,
): Promise<FoldAccuracy> {
  const result = await withProgress("Cross-validating", (onProgress) =>
    crossValidate(estimator, X, y, { cv, pool, onProgress }),
  );
  const { pooled, folds } = result;
  const interval = await accuracyInterval(result);
  const scores = folds.map((fold) => fold.scores.accuracy);
  return { folds: folds.length, accuracy: pooled.accuracy, interval, scores };
}

function heldOutRows(
  rows: readonly number[],
  truth: readonly Label[],
  model: Model,
  probabilities: Matrix,
): HeldOutRow[] {
  const { data, cols } = probabilities;
  return model
    .labelsOf(probabilities)
    .map((predicted, at) => ({
      row: rows[at] + 1,
      actual: truth[at],
      predicted,
      probability: data[at * cols + model.classes.indexOf(predicted)],
    }))
    .sort((a, b) => a.row - b.row);
}

async function scoreHeldOut(
  chosen: ChosenModel,
  problem: LoadedProblem,
  pool?: Executor,
): Promise<HeldOutScores> {
  const { seed, warnings } = problem.summary;
  const split = holdOut(problem.y, seed, warnings);
  const [training, held] = [split.train, split.test].map((rows) => takeRows(problem, rows));
  const model = await fit("Training", chosen, training, pool);
  warnings.push(...model.warnings);
  const probabilities = await probabilitiesFor(model, held.X, pool);
  const [[commonest]] = [...classSizes(training.y)].sort((a, b) => b[1] - a[1]);
  const rows = Array.from(split.test, (row) => problem.rows[row]);
  return {
    trainRows: training.y.length,
    ...scoresOf(held.y, model.labelsOf(probabilities)),
    baselineAccuracy: (classSizes(held.y).get(commonest) ?? 0) / held.y.length,
    loss: lossOf(model, training.y.length),
    predictions: chosen.recipe.listsPredictions
      ? heldOutRows(rows, held.y, model, probabilities)
      : undefined,
  };
}

async function train(flags: TrainFlags, preset: Preset, pool?: Executor): Promise<TrainResult> {
  const { data, seed, out } = flags;
  const name =
    flags.model ?? (data === undefined ? preset.model?.name : undefined) ?? "randomForest";
  const chosen = chooseModel(name, await findRecipe(name, preset), flags);
  const inputs = data === undefined ? [] : [pathOf(data)];
  if (out !== undefined) await checkOutputPath(out, { inputs });
  const problem = await loadProblem(flags, preset);
  const { warnings, rows } = problem.summary;
  const folds = flags.cv && foldsFor(problem.y, flags.cv, seed, warnings);

  const scores = await scoreHeldOut(chosen, problem, pool);
  const cv = folds ? await validate(chosen, problem, folds, pool) : undefined;
  if (out !== undefined) {
    const model = await fit("Training on all rows", chosen, problem, pool);
    warnings.push(...model.warnings);
    await writeFileAtomic(out, saveModel(model), { inputs });
  }
  return {
    ...problem.summary,
    warnings: [...new Set(warnings)],
    model: chosen.name,
    steps: chosen.steps,
    options: chosen.options,
    ...scores,
    cv,
    saved: out === undefined ? undefined : { path: out, rows },
  };
}

export async function runTrain(flags: TrainFlags, preset: Preset): Promise<void> {
  report(await withPool(flags.threads, (pool) => train(flags, preset, pool)), trainText, flags);
}
