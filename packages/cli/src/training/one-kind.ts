// A model of one kind is scored on a held-out quarter, and trained again on all rows to be saved.

import { Table } from "@sepal/datasets";
import { holdOutFor, type Problem, subsetOf, withProfile } from "@sepal/eval";
import type { MLPDetails, Model, PipelineDetails, Predictor } from "@sepal/models";
import { evenSample } from "@sepal/models/internal";
import { withFlags } from "../flags/spelling.js";
import { type LoadedProblem, withLaterRowsIfWorse } from "../input/problem.js";
import { predicting } from "../pace.js";
import type { HeldOutRow, HeldOutScores } from "../results.js";
import { TASKS } from "../tasks/index.js";
import { checkSize } from "./check-size.js";
import { estimateOf } from "./estimate.js";
import { crossValidated, fit, type Trained, type Training } from "./trained.js";

/** Of 5,000 epochs, that is every 200th. */
const LOSS_STEPS = 25;

function fitToSave(problem: Problem, { flags, chosen, pool }: Training): Promise<Predictor> {
  const { task } = problem;
  const estimator = TASKS[task].toSave?.(chosen.estimator, problem, flags.seed) ?? chosen.estimator;
  return fit("Training on all rows", estimator, problem, pool);
}

/** A network's loss, summed over the rows, at even steps and at the end. */
function lossOf(model: Predictor, rows: number): HeldOutScores["loss"] {
  const { final } = model as { final?: PipelineDetails["final"] & Partial<MLPDetails> };
  const curve = final?.kind.startsWith("mlp") && final.lossCurve;
  if (!curve) return undefined;
  const epochs = new Set([...evenSample(curve.length, LOSS_STEPS), curve.length - 1]);
  return [...epochs].map((epoch) => ({ epoch, loss: curve[epoch] * rows }));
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

export async function trainOneKind(given: LoadedProblem, training: Training): Promise<Trained> {
  const { flags, chosen, goal, pool } = training;
  const { seed } = flags;
  let split = holdOutFor(given.problem, { seed });
  const rowCount = given.problem.y.length;
  const foldRows = flags.cv ? Math.floor(rowCount * (1 - 1 / flags.cv)) : 0;
  const isSaved = flags.out !== undefined;
  const mostRows = isSaved ? rowCount : Math.max(split.train.length, foldRows);
  checkSize(given.problem, chosen, mostRows, isSaved);
  // Larger fits come first, so that one that outgrows its memory does so before any other.
  const toSave = isSaved ? await fitToSave(given.problem, training) : undefined;
  const loaded = await withLaterRowsIfWorse(given, pool, chosen.estimator);
  const { problem } = loaded;
  if (problem !== given.problem) split = holdOutFor(problem, { seed });
  const validated = await crossValidated(problem, training);

  const [learnt, held] = [split.train, split.test].map((rows) => subsetOf(problem, rows));
  const model = await fit("Training", chosen.estimator, learnt, pool);
  const X = new Table(held.X);
  const predicted = await predicting(model, X, pool, (options) => model.predictAsync(X, options));
  const rows = { target: problem.target, y: held.y, predicted, trainedOn: learnt.y };
  const { warnings, ...figures } = TASKS[problem.task].figures(model, rows);
  const estimate =
    toSave || goal.key ? await estimateOf(problem, split, predicted, training) : undefined;
  return {
    ...loaded,
    model: toSave
      ? withProfile(toSave, given.problem.X, { groups: given.problem.groups, estimate })
      : model,
    scores: {
      trainRows: learnt.y.length,
      ...figures,
      estimate: goal.key ? estimate : undefined,
      cv: validated.cv,
      loss: lossOf(model, learnt.y.length),
      predictions: chosen.listsPredictions ? heldOutRows(model as Model, held) : undefined,
    },
    warnings: [
      split.warnings.map(withFlags),
      validated.warnings,
      warnings,
      model.warnings,
      toSave?.warnings ?? [],
    ].flat(),
  };
}
