// Epochs of AdamW at a constant rate. The model is an average of the steps' parameters, which does
// the work of a falling rate, and needs no end to be known: every epoch gives a finished model.
import type { Random } from "@sepal/linalg";
import { range } from "../data/rows.js";
import type { Routine } from "../runtime/job.js";
import type { PackedExamples } from "./examples.js";
import type { TabularOptions } from "./options.js";
import type { Trainer } from "./trainer.js";
import { T } from "./tuning.js";

/** Rows times parameters that take some milliseconds. */
const WORK_BETWEEN_PAUSES = 2 ** 24;

export interface Descent {
  readonly parameters: Float32Array;
  readonly points: Float32Array;
  readonly nIter: number;
  readonly validationLosses: Float64Array;
}

/** The weight of the newest of `count` values in a running mean that is free of start-up bias. */
function shareOf(count: number, least: number): number {
  return Math.max(1 / count, least);
}

function takeStep(
  { workspace, layout, parameters }: Trainer,
  step: number,
  { learningRate, weightDecay }: Required<TabularOptions>,
): void {
  const { scales, rises, indicatorWeights, biases, size } = layout;
  const move = (start: number, end: number, pace: number, decay: number): void =>
    workspace.exports.adamWStep(
      parameters + 4 * start,
      4 * size,
      end - start,
      pace * learningRate * Math.min(1, step / T.warm),
      Math.min(1, decay * learningRate * weightDecay),
      T.b1,
      shareOf(step, T.b2),
      T.avg / (step + T.avg - 1),
    );
  move(scales, rises, T.scaleRate, T.scaleDecay);
  move(rises, indicatorWeights, T.riseRate, T.riseDecay);
  move(indicatorWeights, biases, 1, 1);
  move(biases, size, 1, 0);
}

/** Visits rows in batches of nearly equal size, and returns the mean of what that gives for a row. */
function* meanOverBatches(
  { batchRows, layout }: Trainer,
  rows: Int32Array,
  visit: (batch: Int32Array) => number,
): Routine<number> {
  const batches = Math.ceil(rows.length / batchRows);
  const between = Math.ceil(WORK_BETWEEN_PAUSES / (batchRows * layout.size));
  const startOf = (batch: number): number => Math.floor((batch * rows.length) / batches);
  let sum = 0;
  for (let batch = 0; batch < batches; batch++) {
    sum += visit(rows.subarray(startOf(batch), startOf(batch + 1)));
    if (batch % between === 0) yield;
  }
  return sum / rows.length;
}

/** With validation rows, it stops when they no longer gain, and returns their best epoch. */
export function* descend(
  trainer: Trainer,
  training: PackedExamples,
  validation: PackedExamples | undefined,
  options: Required<TabularOptions>,
  random: Random,
): Routine<Descent> {
  const { average } = trainer;
  const snapshot = (nIter: number): Omit<Descent, "validationLosses"> => ({
    parameters: trainer.read(average),
    points: trainer.pointsOf(average),
    nIter,
  });
  const order = range(0, training.count);
  const losses: number[] = [];
  let best: ReturnType<typeof snapshot> | undefined;
  let step = 0;
  for (let epoch = 1, lastGain = 0; epoch <= options.maxIter; epoch++) {
    yield* meanOverBatches(trainer, random.shuffle(order), (batch) => {
      const loss = trainer.findGradient(training, batch, options.dropout);
      takeStep(trainer, ++step, options);
      return loss;
    });
    if (!validation) continue;
    const loss = yield* meanOverBatches(trainer, range(0, validation.count), (batch) =>
      trainer.loss(average, validation, batch, 0),
    );
    losses.push(loss);
    if (!best || loss < losses[best.nIter - 1]) best = snapshot(epoch);
    if (epoch === 1 || loss < (1 - T.tol) * losses[lastGain - 1]) lastGain = epoch;
    if (epoch - lastGain >= options.nIterNoChange) break;
  }
  return { ...(best ?? snapshot(options.maxIter)), validationLosses: Float64Array.from(losses) };
}
