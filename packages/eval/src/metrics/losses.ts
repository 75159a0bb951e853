// Metrics of the probabilities themselves. Lower is better.
import { SepalError } from "@sepal/linalg";
import { resolveOptions } from "@sepal/linalg/options";
import { type ClassOutcome, positiveCode, type Scores } from "./class-outcome.js";
import { type Metric, POSITIVE_RULE, type PositiveOption, probabilityMetric } from "./metric.js";

/** How far from 1 a row may add up to, so that probabilities rounded for a file still serve. */
const ROW_SUM_TOLERANCE = 0.01;

/** Refuses scores that only rank the rows, where probabilities are needed. */
export function checkProbabilities(owner: string, { outputs, resampled }: ClassOutcome): void {
  if (resampled) return;
  const { rows, cols, data } = outputs;
  for (let row = 0, cell = 0; row < rows; row++) {
    let total = 0;
    for (const end = cell + cols; cell < end; cell++)
      total += data[cell] < 0 ? Number.NaN : data[cell];
    if (Math.abs(total - 1) <= ROW_SUM_TOLERANCE) continue;
    throw new SepalError(
      "invalid-input",
      `${owner} needs probabilities, from 0 to 1 and adding up to 1 over the classes, and row index ${row} has others.`,
    );
  }
}

function surprise(probability: number): number {
  return -Math.log(Math.min(Math.max(probability, Number.EPSILON), 1 - Number.EPSILON));
}

/** A row's loss over all classes, and over one class against the rest. */
interface RowLoss {
  overAll(probabilities: Float64Array, start: number, classes: number, truth: number): number;
  overOne(probability: number, isPositive: boolean): number;
}

function meanLoss(name: string, loss: RowLoss, options?: PositiveOption): Metric<Scores> {
  const { positive } = resolveOptions<PositiveOption>(name, { positive: POSITIVE_RULE }, options);
  return probabilityMetric({ name, positive, higherIsBetter: false }, (outcome) => {
    checkProbabilities(name, outcome);
    const { truth, weights } = outcome;
    const { cols, data } = outcome.outputs;
    const code = positive === null ? -1 : positiveCode(name, outcome, positive);
    let total = 0;
    let totalWeight = 0;
    for (let row = 0; row < truth.length; row++) {
      const weight = weights ? weights[row] : 1;
      if (weight === 0) continue;
      totalWeight += weight;
      total +=
        weight *
        (code < 0
          ? loss.overAll(data, row * cols, cols, truth[row])
          : loss.overOne(data[row * cols + code], truth[row] === code));
    }
    return total / totalWeight;
  });
}

const LOG_LOSS: RowLoss = {
  overAll: (probabilities, start, _, truth) => surprise(probabilities[start + truth]),
  overOne: (probability, isPositive) => surprise(isPositive ? probability : 1 - probability),
};

const SQUARED_LOSS: RowLoss = {
  overAll(probabilities, start, classes, truth) {
    let total = 0;
    for (let code = 0; code < classes; code++) {
      total += (probabilities[start + code] - Number(code === truth)) ** 2;
    }
    // Two classes have the same error, and by custom it counts once.
    return classes === 2 ? total / 2 : total;
  },
  overOne: (probability, isPositive) => (probability - Number(isPositive)) ** 2,
};

/** The mean negative logarithm of the probability given to the true class. Lower is better. */
export function logLoss(options?: PositiveOption): Metric<Scores> {
  return meanLoss("logLoss", LOG_LOSS, options);
}

/** The mean squared error of the probabilities. Lower is better. */
export function brierScore(options?: PositiveOption): Metric<Scores> {
  return meanLoss("brierScore", SQUARED_LOSS, options);
}
