import { checkOutputPath, writeFileAtomic } from "@sepal/datasets/node";
import { accuracy, crossValidate, type Splitter } from "@sepal/eval";
import { withProgress } from "@sepal/eval/cli";
import {
  baseline,
  type Executor,
  type MLPDetails,
  type Model,
  type PipelineDetails,
  saveModel,
} from "@sepal/models";
import type { TrainFlags } from "../flags.js";
import { type Labelled, loadProblem, takeRows } from "../input/problem.js";
import { pathOf } from "../input/source.js";
import { type ChosenModel, chooseModel } from "../recipes.js";
import { report } from "../render/report.js";
import { trainText } from "../render/train.js";
import type { FoldAccuracy, TrainResult } from "../results.js";
import { accuracyInterval, scoresOf } from "../scores.js";
import { foldsFor, holdOut } from "../splits.js";
import { withThreads } from "../threads.js";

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

async function train(flags: TrainFlags, pool?: Executor): Promise<TrainResult> {
  const { seed, out } = flags;
  const chosen = chooseModel(
    flags.model ?? (flags.data === undefined ? "study" : "randomForest"),
    flags,
  );
  const inputs = flags.data === undefined ? [] : [pathOf(flags.data)];
  if (out !== undefined) await checkOutputPath(out, { inputs });
  const problem = await loadProblem(flags);
  const { warnings } = problem.summary;
  const folds = flags.cv && foldsFor(problem.y, flags.cv, seed, warnings);

  const split = holdOut(problem.y, seed, warnings);
  const [training, held] = [split.train, split.test].map((rows) => takeRows(problem, rows));
  const model = await fit("Training", chosen, training, pool);
  const probabilities = await model.predictProbaAsync(held.X, { pool });
  const predicted = model.labelsOf(probabilities);
  const commonest = baseline().fit(training.X, training.y).predict(held.X);
  const cv = folds ? await validate(chosen, problem, folds, pool) : undefined;

  const whole =
    out === undefined ? model : await fit("Training on all rows", chosen, problem, pool);
  if (out !== undefined) await writeFileAtomic(out, saveModel(whole), { inputs });
  const heldOutRows = (): TrainResult["predictions"] =>
    predicted.map((label, at) => ({
      row: problem.rows[split.test[at]] + 1,
      actual: held.y[at],
      predicted: label,
      probability: probabilities.data[at * probabilities.cols + model.classes.indexOf(label)],
    }));
  return {
    ...problem.summary,
    warnings: [...new Set([...warnings, ...model.warnings, ...whole.warnings])],
    model: chosen.name,
    steps: chosen.steps,
    options: chosen.options,
    classes: whole.classes,
    trainRows: training.y.length,
    ...scoresOf(held.y, predicted),
    baselineAccuracy: accuracy()(held.y, commonest),
    loss: lossOf(model, training.y.length),
    predictions: chosen.name === "study" ? heldOutRows()?.sort((a, b) => a.row - b.row) : undefined,
    cv,
    saved: out === undefined ? undefined : { path: out, rows: problem.y.length },
  };
}

export async function runTrain(flags: TrainFlags): Promise<void> {
  report(await withThreads(flags.threads, (pool) => train(flags, pool)), trainText, flags);
}
