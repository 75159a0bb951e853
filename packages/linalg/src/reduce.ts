import { SepalError } from "./error.js";
import type { MatrixData } from "./matrix.js";
import { show } from "./text.js";

/** As in NumPy: 0 gives a result for each column, and 1 a result for each row. */
export type Axis = 0 | 1;

/** Reduces all cells to a number, or each line along an axis. A NaN makes its result NaN. */
export interface Reduction {
  (matrix: MatrixData): number;
  (matrix: MatrixData, axis: Axis): Float64Array;
}

/** A function of `count` values that lie `step` apart. */
type LineFunction = (data: Float64Array, start: number, count: number, step: number) => number;

/** Longer runs are summed in halves, so that the error grows with the logarithm of the length. */
const PAIRWISE_RUN = 128;

function reduction(ofLine: LineFunction): Reduction {
  function reduce({ rows, cols, data }: MatrixData, axis?: Axis): number | Float64Array {
    if (axis === undefined) return ofLine(data, 0, data.length, 1);
    if (axis === 0) return new Float64Array(cols).map((_, col) => ofLine(data, col, rows, cols));
    if (axis === 1)
      return new Float64Array(rows).map((_, row) => ofLine(data, row * cols, cols, 1));
    throw new SepalError(
      "invalid-option",
      `axis must be 0 for each column or 1 for each row, not ${show(axis)}.`,
    );
  }
  return reduce as Reduction;
}

function sumOf(data: Float64Array, start: number, count: number, step: number): number {
  if (count > PAIRWISE_RUN) {
    const half = count >> 1;
    return sumOf(data, start, half, step) + sumOf(data, start + half * step, count - half, step);
  }
  let total = 0;
  for (let i = 0; i < count; i++) total += data[start + i * step];
  return total;
}

/** Deviations from the mean, and not raw squares, which cancel when the mean is large. */
function varianceOf(data: Float64Array, start: number, count: number, step: number): number {
  const centre = sumOf(data, start, count, step) / count;
  let squares = 0;
  let drift = 0;
  for (let i = 0; i < count; i++) {
    const deviation = data[start + i * step] - centre;
    squares += deviation * deviation;
    drift += deviation;
  }
  // The drift is what rounding left in the mean.
  return Math.max(0, squares - (drift * drift) / count) / count;
}

/** Finds the position of the largest value times `sign`: the first on a tie, or the first NaN. */
function positionOfExtreme(sign: 1 | -1): LineFunction {
  return (data, start, count, step) => {
    if (count === 0) {
      throw new SepalError("invalid-input", "There is no least or greatest of no values.");
    }
    let position = 0;
    let best = Number.NEGATIVE_INFINITY;
    for (let i = 0; i < count; i++) {
      const value = sign * data[start + i * step];
      if (value <= best) continue;
      if (Number.isNaN(value)) return i;
      position = i;
      best = value;
    }
    return position;
  };
}

function extreme(sign: 1 | -1): LineFunction {
  const positionOf = positionOfExtreme(sign);
  return (data, start, count, step) => data[start + positionOf(data, start, count, step) * step];
}

export const sum: Reduction = reduction(sumOf);
export const mean: Reduction = reduction(
  (data, start, count, step) => sumOf(data, start, count, step) / count,
);
/** The mean squared deviation, which divides by the count as NumPy's `var` does. */
export const variance: Reduction = reduction(varianceOf);
export const min: Reduction = reduction(extreme(-1));
export const max: Reduction = reduction(extreme(1));
/** The position of the least value, and of the first on a tie. Without an axis, it indexes `data`. */
export const argMin: Reduction = reduction(positionOfExtreme(-1));
/** The position of the greatest value, as `argMin` gives the least's. */
export const argMax: Reduction = reduction(positionOfExtreme(1));
