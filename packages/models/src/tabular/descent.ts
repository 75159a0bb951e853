// Epochs of AdamW at a constant rate. The model is an average of the steps' parameters, which does
// the work of a falling rate, and needs no end to be known: every epoch gives a finished model.
import type { Random } from "@sepal/linalg";
import { range } from "../data/rows.js";
import type { Routine } from "../runtime/job.js";
import type { PackedExamples } from "./examples.js";
import type { TabularOptions } from "./options.js";
import type { Trainer } from "./trainer.js";

/** Rows times parameters that take some milliseconds. */
const WORK_BETWEEN_PAUSES = 2 ** 24;
const WARM_UP_STEPS = 80;
/** The weight of the newest gradient in its running mean and mean square: 1 less Adam's betas. */
const MEAN_SHARE = 0.1;
const SQUARE_SHARE = 0.005;
/** The average leans on about the last 1 / this of the steps so far (Shamir and Zhang, 2013). */
const AVERAGE_RECENCY = 4;
/** Multiples of the learning rate. */
const PACES = { scales: 1.5, rises: 0.7, outputs: 0.4 };
/** More rows than this need less holding back, so weight decay falls with their square root. */
const FULL_DECAY_ROWS = 8192;
/** The share by which the validation loss must fall to count as progress. */
const LEAST_GAIN = 1e-3;

export interface Descent {
  readonly parameters: Float32Array;
  readonly points: Float32Array;
  readonly nIter: number;
  readonly validationLosses: Float64Array;
}

function takeStep(
  { workspace, layout, parameters }: Trainer,
  step: number,
  learningRate: number,
  weightDecay: number,
): void {
  const { scales, rises, indicatorWeights, layers, biases, size } = layout;
  const outputWeights = layers[layers.length - 1].weights;
  const rate = learningRate * Math.min(1, step / WARM_UP_STEPS);
  const move = (start: number, end: number, pace: number, decay: number): void =>
    workspace.exports.adamWStep(
      parameters + 4 * start,
      4 * size,
      end - start,
      pace * rate,
      Math.min(1, decay * learningRate),
      MEAN_SHARE,
      // A plain mean at first needs no correction for its start at 0.
      Math.max(1 / step, SQUARE_SHARE),
      AVERAGE_RECENCY / (step + AVERAGE_RECENCY - 1),
    );
  move(scales, rises, PACES.scales, weightDecay);
  move(rises, indicatorWeights, PACES.rises, weightDecay);
  move(indicatorWeights, outputWeights, 1, weightDecay);
  move(outputWeights, biases, PACES.outputs, weightDecay);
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
  const weightDecay = options.weightDecay * Math.min(1, Math.sqrt(FULL_DECAY_ROWS / order.length));
  const losses: number[] = [];
  let best: ReturnType<typeof snapshot> | undefined;
  let step = 0;
  for (let epoch = 1, lastGain = 0; epoch <= options.maxIter; epoch++) {
    yield* meanOverBatches(trainer, random.shuffle(order), (batch) => {
      const loss = trainer.findGradient(training, batch, options.dropout);
      takeStep(trainer, ++step, options.learningRate, weightDecay);
      return loss;
    });
    yield epoch / options.maxIter;
    if (!validation) continue;
    const loss = yield* meanOverBatches(trainer, range(0, validation.count), (batch) =>
      trainer.loss(average, validation, batch, 0),
    );
    losses.push(loss);
    if (!best || loss < losses[best.nIter - 1]) best = snapshot(epoch);
    if (epoch === 1 || loss < (1 - LEAST_GAIN) * losses[lastGain - 1]) lastGain = epoch;
    if (epoch - lastGain >= options.nIterNoChange) break;
  }
  return { ...(best ?? snapshot(options.maxIter)), validationLosses: Float64Array.from(losses) };
}
