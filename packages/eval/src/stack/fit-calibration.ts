// Fits the map from a classifier's out-of-fold probabilities to true ones.
import {
  type CalibrationMap,
  clamped,
  type IsotonicCurve,
  logOdds,
  range,
  type SigmoidCurve,
} from "@sepal/models/internal";
import type { ClassOutcome } from "../metrics/class-outcome.js";

export type CalibrationMethod = CalibrationMap["method"];

const FLOORS = { least: 1e-12, most: 0.01 };
/** A perfect classifier would take the temperature to 0, and a useless one to infinity. */
const SHARPNESS = { least: 0.01, most: 10 };
/** How far an expected sharpness is likely to be off, as a share of itself. */
const LIKELY_ERROR = 0.3;
const MAX_STEPS = 100;
const TOLERANCE = 1e-10;

/** One class against the rest. */
interface Binary {
  readonly probabilities: Float64Array;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** A forest's 0 means "less than its smallest vote", so the floor is half of that. */
function floorOf({ outputs: { data } }: ClassOutcome): number {
  const smallest = data.reduce((least, value) => (value > 0 && value < least ? value : least), 1);
  return Math.min(Math.max(smallest / 2, FLOORS.least), FLOORS.most);
}

/** Targets are Platt's: as if one more row of each kind were to come, so no curve reaches 0 or 1. */
function againstRest(
  { truth, outputs, weights: given }: ClassOutcome,
  code: number,
  floor: number,
): Binary {
  const weights = given ?? new Float64Array(truth.length).fill(1);
  const counts = [0, 0];
  for (let row = 0; row < truth.length; row++)
    counts[Number(truth[row] === code)] += Math.sign(weights[row]);
  const [negative, positive] = [1 / (counts[0] + 2), (counts[1] + 1) / (counts[1] + 2)];
  return {
    probabilities: outputs.column(code).map((probability) => clamped(probability, floor)),
    targets: Float64Array.from(truth, (label) => (label === code ? positive : negative)),
    weights,
  };
}

/** Logistic regression on the log-odds, by Newton's method with halved steps. */
function fitSigmoid({ probabilities, targets, weights }: Binary): SigmoidCurve {
  const inputs = probabilities.map(logOdds);
  const total = weights.reduce((sum, weight) => sum + weight);
  const lossOf = ({ slope, intercept }: SigmoidCurve): number =>
    inputs.reduce((sum, input, row) => {
      const logit = slope * input + intercept;
      return (
        sum +
        weights[row] *
          (Math.max(logit, 0) + Math.log1p(Math.exp(-Math.abs(logit))) - targets[row] * logit)
      );
    }, 0) / total;
  let curve = { slope: 0, intercept: 0 };
  let loss = lossOf(curve);
  for (let step = 0; step < MAX_STEPS; step++) {
    // The start keeps the equations solvable where all probabilities are the same.
    let [bySlope, byIntercept, squares, products, constants] = [
      0,
      0,
      TOLERANCE * total,
      0,
      TOLERANCE * total,
    ];
    for (let row = 0; row < inputs.length; row++) {
      const fitted = 1 / (1 + Math.exp(-curve.slope * inputs[row] - curve.intercept));
      const [gradient, curvature] = [
        weights[row] * (fitted - targets[row]),
        weights[row] * fitted * (1 - fitted),
      ];
      bySlope += gradient * inputs[row];
      byIntercept += gradient;
      squares += curvature * inputs[row] ** 2;
      products += curvature * inputs[row];
      constants += curvature;
    }
    const determinant = squares * constants - products ** 2;
    const moved = (size: number): SigmoidCurve => ({
      slope: curve.slope - (size * (constants * bySlope - products * byIntercept)) / determinant,
      intercept:
        curve.intercept - (size * (squares * byIntercept - products * bySlope)) / determinant,
    });
    let size = 1;
    while (size > TOLERANCE && !(lossOf(moved(size)) <= loss)) size /= 2;
    if (size <= TOLERANCE) break;
    const before = loss;
    curve = moved(size);
    loss = lossOf(curve);
    if (before - loss < TOLERANCE ** 1.5) break;
  }
  return curve;
}

/** Pools adjacent violators: neighbouring runs merge until their means rise. */
function fitIsotonic({ probabilities, targets, weights }: Binary): IsotonicCurve {
  const runs: { low: number; high: number; sum: number; weight: number }[] = [];
  const order = range(0, targets.length)
    .filter((row) => weights[row] > 0)
    .sort((a, b) => probabilities[a] - probabilities[b] || targets[b] - targets[a]);
  for (const row of order) {
    let run = {
      low: probabilities[row],
      high: probabilities[row],
      sum: weights[row] * targets[row],
      weight: weights[row],
    };
    for (
      let last = runs.at(-1);
      last && (last.high === run.low || last.sum / last.weight >= run.sum / run.weight);
      last = runs.at(-1)
    ) {
      run = {
        low: last.low,
        high: run.high,
        sum: last.sum + run.sum,
        weight: last.weight + run.weight,
      };
      runs.pop();
    }
    runs.push(run);
  }
  const points = runs.flatMap(({ low, high, sum, weight }) =>
    [...new Set([low, high])].map((at) => [at, sum / weight]),
  );
  return { from: points.map(([from]) => from), to: points.map(([, to]) => to) };
}

/**
 * The loss is convex in the sharpness, 1 / temperature, so Newton's method inside a shrinking bracket
 * finds it. An `expected` sharpness is a normal prior, which only enough rows can outweigh.
 */
export function fitTemperature(outcome: ClassOutcome, expected?: number): CalibrationMap {
  const { truth, outputs, weights } = outcome;
  const { cols } = outputs;
  const floor = floorOf(outcome);
  const pull = expected ? (LIKELY_ERROR * expected) ** -2 : 0;
  const logs = outputs.data.map((probability) => Math.log(clamped(probability, floor)));
  let { least, most } = SHARPNESS;
  let sharpness = expected ?? 1;
  for (let step = 0; step < MAX_STEPS; step++) {
    let [gradient, curvature] = [pull * (sharpness - (expected ?? 0)), pull];
    for (let row = 0; row < truth.length; row++) {
      let [total, mean, square] = [0, 0, 0];
      for (let cell = row * cols; cell < (row + 1) * cols; cell++) {
        const share = Math.exp(sharpness * logs[cell]);
        total += share;
        mean += share * logs[cell];
        square += share * logs[cell] ** 2;
      }
      const weight = weights ? weights[row] : 1;
      gradient += weight * (mean / total - logs[row * cols + truth[row]]);
      curvature += weight * (square / total - (mean / total) ** 2);
    }
    if (gradient === 0) break;
    if (gradient > 0) most = sharpness;
    else least = sharpness;
    const proposed = sharpness - gradient / curvature;
    const next = proposed >= least && proposed <= most ? proposed : Math.sqrt(least * most);
    const isSettled = Math.abs(next - sharpness) < TOLERANCE;
    sharpness = next;
    if (isSettled) break;
  }
  return { floor, method: "temperature", temperature: 1 / sharpness };
}

export function fitCalibration(outcome: ClassOutcome, method: CalibrationMethod): CalibrationMap {
  if (method === "temperature") {
    // Without a mistake to hold it back, the likeliest sharpness is infinite.
    const isPerfect = outcome.truth.every((code, row) => code === outcome.predicted[row]);
    return fitTemperature(outcome, isPerfect ? 1 : undefined);
  }
  const floor = floorOf(outcome);
  const curves = <Curve>(fit: (binary: Binary) => Curve): Curve[] =>
    outcome.classes.map((_, code) => fit(againstRest(outcome, code, floor)));
  return method === "sigmoid"
    ? { floor, method, curves: curves(fitSigmoid) }
    : { floor, method, curves: curves(fitIsotonic) };
}
