// Cholesky's factorisation with diagonal pivoting (Golub and Van Loan, Matrix Computations, 4.2.8).
import { SepalError } from "../error.js";
import type { Workspace } from "../kernels/workspace.js";
import { Matrix, type MatrixData } from "../matrix.js";
import { checkFinite, checkSquare } from "./checks.js";
import type { Steps } from "./tridiagonal.js";
import { type Exports, kernel } from "./vectors.wasm.js";

/** Rows are eliminated this many at a time, so that most of the work is one matrix product. */
const BLOCK_ROWS = 64;
/** Rows start on a cache line, and have room for the product's last panel. */
const ROW_MULTIPLE = 8;
/** So many right sides stay in the cache while the factor passes by. */
const SIDES_AT_ONCE = 16;

/** Uᵀ U is the part of a matrix in the rows and columns `kept`, in that order. */
export interface Cholesky {
  readonly kept: Int32Array;
  /** The rows that are, to within their floors, combinations of those kept. */
  readonly skipped: Int32Array;
  /** The rows of U, each from its diagonal on. */
  readonly upper: Float64Array;
  /** The least share of a diagonal cell that was left as a pivot: about 1 / the condition number. */
  readonly leastPivot: number;
}

/** An upper triangle that is being factorised. `first` and `stride` count numbers, not bytes. */
interface Triangle {
  readonly workspace: Workspace<Exports>;
  readonly first: number;
  readonly stride: number;
  /** Each place's row in the caller's matrix. */
  readonly order: Int32Array;
  /** What is left of the diagonal, by the caller's rows. */
  readonly pivots: Float64Array;
}

function swap(values: Float64Array | Int32Array, i: number, j: number): void {
  const held = values[i];
  values[i] = values[j];
  values[j] = held;
}

/** Exchanges two rows, and the same two columns. `i` is the first row that is not yet done. */
function exchange(
  { workspace: { f64 }, first, stride, order }: Triangle,
  i: number,
  j: number,
): void {
  const [rowI, rowJ] = [first + i * stride, first + j * stride];
  for (let row = first; row < rowI; row += stride) swap(f64, row + i, row + j);
  for (let k = i + 1; k < j; k++) swap(f64, rowI + k, first + k * stride + j);
  for (let k = j + 1; k < order.length; k++) swap(f64, rowI + k, rowJ + k);
  swap(order, i, j);
}

/** The place from `start` on whose pivot is the most times its floor, or -1 if none is above it. */
function choosePivot(
  { order, pivots }: Triangle,
  floors: ArrayLike<number>,
  start: number,
): number {
  let [best, most] = [-1, 1];
  for (let at = start; at < order.length; at++) {
    const times = pivots[order[at]] / floors[order[at]];
    if (times <= most || Number.isNaN(times)) continue;
    best = at;
    most = times;
  }
  return best;
}

/** Makes row `i` of U. The rows before `blockStart` have been taken from it already. */
function eliminate(triangle: Triangle, blockStart: number, i: number): void {
  const { workspace, first, stride, order, pivots } = triangle;
  const { f64, exports } = workspace;
  const diagonal = first + i * stride + i;
  for (let above = first + blockStart * stride + i; above < diagonal; above += stride) {
    exports.addScaled(8 * diagonal, -f64[above], 8 * above, order.length - i);
  }
  const root = Math.sqrt(pivots[order[i]]);
  f64[diagonal] = root;
  for (let j = i + 1, at = diagonal + 1; j < order.length; j++, at++) {
    f64[at] /= root;
    pivots[order[j]] -= f64[at] * f64[at];
  }
}

/** Returns how many rows were kept. */
function* factorise(triangle: Triangle, floors: ArrayLike<number>, packed: number): Steps<number> {
  const { workspace, first, stride, order } = triangle;
  const { packNegated, addBlockProducts } = workspace.exports;
  const size = order.length;
  for (let start = 0; start < size; start += BLOCK_ROWS) {
    const end = Math.min(size, start + BLOCK_ROWS);
    for (let i = start; i < end; i++) {
      const best = choosePivot(triangle, floors, i);
      if (best < 0) return i;
      if (best > i) exchange(triangle, i, best);
      eliminate(triangle, start, i);
    }
    const block = 8 * (first + start * stride + end);
    packNegated(packed, block, 8 * stride, BLOCK_ROWS, size - end);
    for (let row = 0; row < size - end; row += BLOCK_ROWS) {
      const until = Math.min(size - end, row + BLOCK_ROWS);
      addBlockProducts(packed, block, 8 * stride, BLOCK_ROWS, size - end, row, until);
      yield;
    }
  }
  return size;
}

/**
 * Factorises a positive semi-definite matrix, of which only the lower triangle is used. It keeps
 * rows for as long as one has a pivot above its floor, so it also finds the rank.
 */
export function* choleskySteps(matrix: MatrixData, floors: ArrayLike<number>): Steps<Cholesky> {
  checkSquare(matrix, "choleskySteps");
  checkFinite(matrix, "choleskySteps");
  const { rows: size, data } = matrix;
  const stride = Math.ceil(size / ROW_MULTIPLE) * ROW_MULTIPLE;
  const workspace = kernel.acquire();
  try {
    const first = workspace.allocateZeros(8 * size * stride) / 8;
    const packed = workspace.allocate(8 * BLOCK_ROWS * stride);
    const { f64 } = workspace;
    for (let start = 0; start < size; start += ROW_MULTIPLE) {
      const end = Math.min(size, start + ROW_MULTIPLE);
      for (let j = 0; j < end; j++) {
        for (let i = Math.max(start, j); i < end; i++)
          f64[first + j * stride + i] = data[i * size + j];
      }
      yield;
    }
    const order = new Int32Array(size).map((_, i) => i);
    const pivots = new Float64Array(size).map((_, i) => data[i * size + i]);
    const rank = yield* factorise({ workspace, first, stride, order, pivots }, floors, packed);

    const upper = new Float64Array((rank * (rank + 1)) / 2);
    let leastPivot = 1;
    for (let i = 0, at = 0; i < rank; at += rank - i, i++) {
      const row = first + i * stride;
      upper.set(f64.subarray(row + i, row + rank), at);
      leastPivot = Math.min(leastPivot, upper[at] ** 2 / data[order[i] * (size + 1)]);
    }
    return { kept: order.slice(0, rank), skipped: order.slice(rank), upper, leastPivot };
  } finally {
    workspace.release();
  }
}

/** Solves Uᵀ U x = b in place, for `count` right sides that lie end to end at `sides`. */
function substitute(
  { f64, exports }: Workspace<Exports>,
  upper: number,
  rank: number,
  sides: number,
  count: number,
): void {
  const end = sides + count * rank;
  let row = upper;
  for (let i = 0; i < rank; row += rank - i, i++) {
    for (let x = sides + i; x < end; x += rank) {
      f64[x] /= f64[row];
      if (f64[x] !== 0) exports.addScaled(8 * (x + 1), -f64[x], 8 * (row + 1), rank - i - 1);
    }
  }
  for (let i = rank - 1; i >= 0; i--) {
    row -= rank - i;
    for (let x = sides + i; x < end; x += rank) {
      f64[x] = (f64[x] - exports.dot(8 * (x + 1), 8 * (row + 1), rank - i - 1)) / f64[row];
    }
  }
}

/** A solution for each row of `sides`, with 0 for the unknowns that were skipped. */
export function* choleskySolveSteps(
  { kept, skipped, upper }: Cholesky,
  { rows, cols, data }: MatrixData,
): Steps<Matrix> {
  const rank = kept.length;
  if (cols !== rank + skipped.length) {
    throw new SepalError(
      "shape-mismatch",
      `choleskySolveSteps needs right sides of ${rank + skipped.length} numbers, not ${cols}.`,
    );
  }
  const solutions = new Matrix(rows, cols);
  const workspace = kernel.acquire();
  try {
    const factor = workspace.put(upper) / 8;
    const sides = workspace.allocate(8 * SIDES_AT_ONCE * rank) / 8;
    const { f64 } = workspace;
    for (let start = 0; start < rows; start += SIDES_AT_ONCE) {
      const end = Math.min(rows, start + SIDES_AT_ONCE);
      for (let row = start, at = sides; row < end; row++) {
        for (let i = 0; i < rank; i++) f64[at++] = data[row * cols + kept[i]];
      }
      substitute(workspace, factor, rank, sides, end - start);
      for (let row = start, at = sides; row < end; row++) {
        for (let i = 0; i < rank; i++) solutions.data[row * cols + kept[i]] = f64[at++];
      }
      yield;
    }
    return solutions;
  } finally {
    workspace.release();
  }
}
