// Minimises |r|² / 2 + l1 |w|₁ + l2 |w|² / 2, one coefficient at a time (Friedman, Hastie and
// Tibshirani, 2010). The duality gap bounds how far the loss is from its minimum, and also proves
// that some coefficients will end at 0 (Fercoq, Gramfort and Salmon, 2015).
import { dot, Random } from "@sepal/linalg";
import { range } from "../data/rows.js";
import type { Routine } from "../runtime/job.js";
import type { Residuals } from "./residuals.js";

const READS_BETWEEN_PAUSES = 2 ** 22;

export interface DescentSettings {
  /** Above 0. */
  readonly l1: number;
  readonly l2: number;
  readonly positive: boolean;
  readonly tol: number;
  readonly maxIter: number;
  readonly selection: "cyclic" | "random";
  readonly seed: number;
}

export interface Descent {
  readonly coefficients: Float64Array;
  readonly nIter: number;
  readonly converged: boolean;
}

interface DualPoint {
  readonly gap: number;
  /** Each column's dot product with the point. At the optimum it is ±1 where a coefficient is not 0. */
  readonly slopes: Float64Array;
}

/** The residuals, shrunk until no column pulls harder than the L1 penalty. */
function dualPoint(
  residuals: Residuals,
  coefficients: Float64Array,
  { l1, l2, positive }: DescentSettings,
): DualPoint {
  const slopes = new Float64Array(coefficients.length);
  let [steepest, size, alignment] = [l1, 0, 0];
  for (let col = 0; col < slopes.length; col++) {
    slopes[col] = residuals.pull(col) - l2 * coefficients[col];
    steepest = Math.max(steepest, positive ? slopes[col] : Math.abs(slopes[col]));
    size += Math.abs(coefficients[col]);
    alignment += coefficients[col] * slopes[col];
  }
  const shrink = l1 / steepest;
  const squares = residuals.sumOfSquares(coefficients) + l2 * dot(coefficients, coefficients);
  const gap = ((1 - shrink) ** 2 * squares) / 2 + l1 * size - shrink * alignment;
  return { gap, slopes: slopes.map((slope) => slope / steepest) };
}

/** Drops the columns whose coefficients must end at 0, and puts them there. */
function screen(
  residuals: Residuals,
  coefficients: Float64Array,
  active: Int32Array,
  { gap, slopes }: DualPoint,
  { l1, l2 }: DescentSettings,
): Int32Array {
  const radius = Math.sqrt(2 * gap) / l1;
  return active.filter((col) => {
    if (Math.abs(slopes[col]) + radius * Math.sqrt(residuals.squares[col] + l2) >= 1) return true;
    if (coefficients[col] !== 0) residuals.move(col, -coefficients[col]);
    coefficients[col] = 0;
    return false;
  });
}

/** Moves each of some coefficients to its best value, and returns the largest change. */
function sweep(
  residuals: Residuals,
  coefficients: Float64Array,
  cols: Int32Array,
  { l1, l2, positive }: DescentSettings,
): number {
  const { squares } = residuals;
  let largest = 0;
  for (let i = 0; i < cols.length; i++) {
    const col = cols[i];
    const pull = residuals.pull(col) + coefficients[col] * squares[col];
    const excess = (positive ? pull : Math.abs(pull)) - l1;
    const best = excess > 0 ? (Math.sign(pull) * excess) / (squares[col] + l2) : 0;
    const change = best - coefficients[col];
    if (change === 0) continue;
    residuals.move(col, change);
    coefficients[col] = best;
    largest = Math.max(largest, Math.abs(change));
  }
  return largest;
}

export function* descendCoordinates(
  residuals: Residuals,
  settings: DescentSettings,
): Routine<Descent> {
  const { tol, maxIter, selection, seed } = settings;
  const coefficients = new Float64Array(residuals.squares.length);
  const allowedGap = tol * residuals.sumOfSquares(coefficients);
  const random = selection === "random" ? new Random(seed) : undefined;
  const colsAtOnce = Math.ceil(READS_BETWEEN_PAUSES / residuals.cost);
  let active: Int32Array = range(0, coefficients.length).filter(
    (col) => residuals.squares[col] > 0,
  );
  let isSettled = true;
  for (let nIter = 0; ; nIter++) {
    // The gap costs as much as a sweep of all columns, so it waits until the coefficients settle.
    if (isSettled || nIter === maxIter) {
      const dual = dualPoint(residuals, coefficients, settings);
      const converged = dual.gap <= allowedGap;
      if (converged || nIter === maxIter) return { coefficients, nIter, converged };
      active = screen(residuals, coefficients, active, dual, settings);
    }
    random?.shuffle(active);
    let change = 0;
    for (let at = 0; at < active.length; at += colsAtOnce) {
      change = Math.max(
        change,
        sweep(residuals, coefficients, active.subarray(at, at + colsAtOnce), settings),
      );
      yield nIter / maxIter;
    }
    let largest = 0;
    for (let i = 0; i < active.length; i++)
      largest = Math.max(largest, Math.abs(coefficients[active[i]]));
    isSettled = largest === 0 || change <= tol * largest;
  }
}
