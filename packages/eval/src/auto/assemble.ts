// Puts the finalists' models together as one ordinary model.
import {
  type Estimator,
  type PipelineDetails,
  type Predictor,
  pipeline,
  saveModel,
} from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import {
  modelWithState,
  range,
  rowsOf,
  together,
  trainAsJob,
  transformed,
} from "@sepal/models/internal";
import { blendOf } from "../stack/bag.js";
import { sum } from "../stats/summary.js";
import { type Entrant, finalOf, pipelineOf } from "./race.js";
import { type Shape, shapeOf } from "./shape.js";

/** A finalist's fitted pipelines, one for each fold, with its weight. */
export interface Member {
  readonly preparation: Entrant["preparation"];
  readonly models: readonly Predictor[];
  readonly weight: number;
}

/** Enough rows to find a typical one. */
const SAMPLE_ROWS = 500;
/** The mean of fewer folds' models than this is worse than one model of all rows. */
const LEAST_FOLDS = 3;
/** To predict a row, a model spends as long on a column as on this many saved bytes of trees. */
const COLUMN_BYTES = { any: 1250, text: 7500 };

/** What one fold's models cost, in saved bytes and in the time to predict a row. */
function costOf(models: readonly Predictor[], { cols, textCols }: Shape): number {
  const reading = cols * COLUMN_BYTES.any + textCols * COLUMN_BYTES.text;
  return sum(models.map((model) => saveModel(model).length + reading));
}

/** The models of as many folds as `bytes` allows, or else one for each finalist, fitted on all rows. */
export function* finalModels(
  data: TrainingSet,
  finalists: readonly Entrant[],
  bytes: number,
): Routine<Predictor[][]> {
  const bags = finalists.map(({ bag }) => bag.models);
  const folds = bags[0].length;
  // The last fold has the settled number of rounds, which is the mean of the first folds'.
  const last = bags.map((bag) => bag[folds - 1]);
  const kept = bytes && Math.floor(bytes / costOf(last, shapeOf(data)));
  if (kept >= Math.min(LEAST_FOLDS, folds)) return bags.map((bag) => bag.slice(-kept));
  const refitted = yield* together(
    finalists.map((finalist) => trainAsJob(pipelineOf(finalist), data)),
    finalists.map(() => 1),
  );
  return refitted.map((model) => [model]);
}

/** On one fold, members with the same preparation share it, so a row is prepared once for them all. */
function* sharePreparation(
  sample: TrainingSet,
  members: readonly Member[],
  fold: number,
): Routine<Predictor> {
  const models = members.map((member) => member.models[fold]);
  if (models.length === 1) return models[0];
  const { steps } = models[0] as Predictor & PipelineDetails;
  const total = sum(members.map(({ weight }) => weight));
  const prepared = { ...sample, features: transformed(steps[0], sample.features) };
  const final = yield* blendOf(
    prepared,
    models.map((model) => ({ models: [finalOf(model)] })),
    members.map(({ weight }) => weight / total),
  );
  return yield* modelWithState(pipeline(members[0].preparation, final.spec as Estimator), sample, {
    steps,
    final,
  });
}

export function* assemble(data: TrainingSet, members: readonly Member[]): Routine<Predictor> {
  if (members.length === 1 && members[0].models.length === 1) return members[0].models[0];
  const { rows } = data.features;
  const sample = rowsOf(
    data,
    range(0, rows).filter((row) => row % Math.ceil(rows / SAMPLE_ROWS) === 0),
  );
  const bags: { models: Predictor[] }[] = [];
  const weights: number[] = [];
  for (const preparation of new Set(members.map((member) => member.preparation))) {
    const sharing = members.filter((member) => member.preparation === preparation);
    const models: Predictor[] = [];
    for (const fold of sharing[0].models.keys())
      models.push(yield* sharePreparation(sample, sharing, fold));
    bags.push({ models });
    weights.push(sum(sharing.map(({ weight }) => weight)));
  }
  return yield* blendOf(data, bags, weights);
}
