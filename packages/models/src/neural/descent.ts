// Stochastic gradient descent, with momentum or Adam.
import { dot, type MatrixData, message, type Random, SepalError } from "@sepal/linalg";
import { countOf } from "@sepal/linalg/options";
import type { Batches } from "../dense/batches.js";
import type { Network } from "../dense/network.js";
import type { Routine } from "../runtime/job.js";
import { scalingAdvice } from "../statistics/scaling-advice.js";
import type { NetworkOptions } from "./mlp-options.js";

const AUTO_BATCH_ROWS = 200;
/** An optimiser's step takes about as long as this many rows do. */
const STEP_ROWS = 8;
const ADAPTIVE_DIVISOR = 5;
const LOWEST_ADAPTIVE_RATE = 1e-6;
/** A loss that ends this many times higher than it began has diverged, even if it is finite. */
const BLOW_UP = 1000;

export interface Training {
  readonly parameters: Float64Array;
  readonly lossCurve: Float64Array;
  readonly validationScores: Float64Array;
  readonly converged: boolean;
}

export interface Schedule {
  /** The rows to train on. They are shuffled in place. */
  readonly rows: Int32Array;
  /** Scores the network as it stands. The epoch that scores highest is kept. */
  readonly validate?: () => Routine<number>;
}

/** A function that moves the parameters against the network's gradient, at a learning rate. */
function optimiserFor(network: Network, options: Required<NetworkOptions>): (rate: number) => void {
  const { workspace, parameters, gradient, size } = network;
  const { adamStep, momentumStep } = workspace.exports;
  const { momentum, nesterovsMomentum, beta1, beta2, epsilon } = options;
  const zeros = (): number => workspace.allocateZeros(8 * size);
  if (options.solver === "sgd") {
    const velocities = zeros();
    return (rate) =>
      momentumStep(parameters, gradient, velocities, size, rate, momentum, nesterovsMomentum);
  }
  const [means, squares] = [zeros(), zeros()];
  let steps = 0;
  return (rate) => {
    steps++;
    const corrected = (rate * Math.sqrt(1 - beta2 ** steps)) / (1 - beta1 ** steps);
    adamStep(parameters, gradient, means, squares, size, corrected, beta1, beta2, epsilon);
  };
}

function batchRowsOf({ batchSize }: Required<NetworkOptions>, rows: number): number {
  if (batchSize === "full") return rows;
  return batchSize === "auto" ? AUTO_BATCH_ROWS : countOf(batchSize, rows, Math.ceil);
}

export function* descend(
  kind: string,
  features: MatrixData,
  batches: Batches,
  { rows, validate }: Schedule,
  options: Required<NetworkOptions>,
  random: Random,
): Routine<Training> {
  const { network } = batches;
  const { maxIter, tol, nIterNoChange, learningRateInit } = options;
  const schedule = options.solver === "sgd" ? options.learningRate : "constant";
  const batchRows = batchRowsOf(options, rows.length);
  const step = optimiserFor(network, options);
  yield;
  const snapshot = (): Float64Array =>
    network.workspace.takeFloats(network.parameters, network.size);
  const divergence = (epoch: number, loss: number): SepalError =>
    new SepalError(
      "fit-failed",
      message`${kind} diverged: by epoch ${epoch} its loss was ${loss.toPrecision(3)}. Lower ${{ option: "learningRateInit" }} from ${learningRateInit}.${scalingAdvice(features)}`,
    );
  const losses: number[] = [];
  const scores: number[] = [];
  let rate = learningRateInit;
  let startLoss: number | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  let bestParameters: Float64Array | undefined;
  let idleEpochs = 0;
  let converged = false;

  for (let epoch = 1; epoch <= maxIter && !converged; epoch++) {
    if (options.shuffle) random.shuffle(rows);
    let total = 0;
    for (let start = 0; start < rows.length; start += batchRows) {
      const end = Math.min(rows.length, start + batchRows);
      const loss = yield* batches.trainingLoss(rows, start, end, options.alpha);
      if (!Number.isFinite(loss)) throw divergence(epoch, loss);
      startLoss ??= loss;
      total += loss * (end - start);
      step(rate);
      if (network.isDuePause(STEP_ROWS)) yield;
    }
    losses.push(total / rows.length);

    let score = validate ? yield* validate() : -total / rows.length;
    // An outlier among the validation rows can overflow a loss.
    if (!Number.isFinite(score)) score = -Number.MAX_VALUE;
    if (validate) scores.push(score);
    if (validate && score > bestScore) bestParameters = snapshot();
    idleEpochs = score < bestScore + tol ? idleEpochs + 1 : 0;
    bestScore = Math.max(bestScore, score);

    if (schedule === "invscaling") {
      rate = learningRateInit / (epoch * rows.length + 1) ** options.powerT;
    }
    if (nIterNoChange !== null && idleEpochs > nIterNoChange) {
      converged = schedule !== "adaptive" || rate <= LOWEST_ADAPTIVE_RATE;
      rate /= ADAPTIVE_DIVISOR;
      idleEpochs = 0;
    }
    yield epoch / maxIter;
  }

  const parameters = bestParameters ?? snapshot();
  const lastLoss = losses[losses.length - 1];
  if (
    lastLoss > BLOW_UP * Math.max(1, startLoss ?? 0) ||
    !Number.isFinite(dot(parameters, parameters))
  ) {
    throw divergence(losses.length, lastLoss);
  }
  return {
    parameters,
    lossCurve: Float64Array.from(losses),
    validationScores: Float64Array.from(scores),
    converged,
  };
}
