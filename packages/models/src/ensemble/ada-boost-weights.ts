// How AdaBoost changes the rows' weights from round to round. All of it is in place.
import type { Matrix } from "@sepal/linalg";
import { safeLog } from "./ada-boost-votes.js";

export function totalOf(weights: Float64Array): number {
  let total = 0;
  for (let row = 0; row < weights.length; row++) total += weights[row];
  return total;
}

/** Scales weights to sum to 1. None that started above 0 may vanish, or its row would be lost. */
export function normalise(
  weights: Float64Array,
  total: number,
  given: Float64Array | undefined,
): void {
  for (let row = 0; row < weights.length; row++) {
    const share = weights[row] / total;
    weights[row] = share > Number.EPSILON || given?.[row] === 0 ? share : Number.EPSILON;
  }
}

export function weightedError(
  weights: Float64Array,
  labels: Int32Array,
  chosen: Int32Array,
): number {
  let wrong = 0;
  for (let row = 0; row < labels.length; row++)
    wrong += weights[row] * Number(chosen[row] !== labels[row]);
  return wrong / totalOf(weights);
}

export function boostMistakes(
  weights: Float64Array,
  labels: Int32Array,
  chosen: Int32Array,
  voteWeight: number,
): void {
  const factors = Float64Array.of(1, Math.exp(voteWeight));
  for (let row = 0; row < labels.length; row++) {
    if (weights[row] > 0) weights[row] *= factors[Number(chosen[row] !== labels[row])];
  }
}

export function boostByProbability(
  weights: Float64Array,
  labels: Int32Array,
  { cols, data }: Matrix,
  rate: number,
): void {
  for (let row = 0; row < labels.length; row++) {
    let logSum = 0;
    for (let code = 0; code < cols; code++) logSum += safeLog(data[row * cols + code]);
    const margin = safeLog(data[row * cols + labels[row]]) - logSum / cols;
    if (weights[row] > 0) weights[row] *= Math.exp(-rate * margin);
  }
}
