// Cholesky's factorisation with diagonal pivoting (Golub and Van Loan, Matrix Computations, 4.2.8).
import { SepalError } from "../error.js";
import { Matrix, type MatrixData } from "../matrix.js";
import type { Steps } from "../steps.js";
import { checkFinite, checkSquare } from "./checks.js";
import { kernel } from "./vectors.wasm.js";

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
    const down = 8 * stride;
    const first = workspace.allocateZeros(size * down);
    const packed = workspace.allocate(BLOCK_ROWS * down);
    const [order, pivots] = [4, 8].map((bytes) => workspace.allocate(bytes * size));
    const floorsAt = workspace.put(Float64Array.from(floors));
    const { f64, i32, exports } = workspace;
    for (let i = 0; i < size; i++) {
      f64.set(data.subarray(i * size, i * size + i + 1), first / 8 + i * stride);
      f64[pivots / 8 + i] = data[i * size + i];
      i32[order / 4 + i] = i;
    }
    exports.mirror(first, down, size);
    let rank = 0;
    while (rank < size) {
      const [start, end] = [rank, Math.min(size, rank + BLOCK_ROWS)];
      rank = exports.eliminateRows(first, down, size, order, pivots, floorsAt, start, end);
      if (rank < end) break;
      const [block, rest] = [first + start * down + 8 * end, size - end];
      exports.packNegated(packed, block, down, BLOCK_ROWS, rest);
      for (let row = 0; row < rest; row += BLOCK_ROWS) {
        const until = Math.min(rest, row + BLOCK_ROWS);
        exports.addBlockProducts(packed, block, down, BLOCK_ROWS, rest, row, until);
        yield;
      }
    }

    const rows = workspace.takeIntegers(order, size);
    const upper = new Float64Array((rank * (rank + 1)) / 2);
    let leastPivot = 1;
    for (let i = 0, at = 0; i < rank; at += rank - i, i++) {
      const row = first / 8 + i * stride;
      upper.set(f64.subarray(row + i, row + rank), at);
      leastPivot = Math.min(leastPivot, upper[at] ** 2 / data[rows[i] * (size + 1)]);
    }
    return { kept: rows.slice(0, rank), skipped: rows.slice(rank), upper, leastPivot };
  } finally {
    workspace.release();
  }
}

/** Solves in place for right sides that lie end to end, with 0 for the unknowns that were skipped. */
export function choleskySolve({ kept, skipped, upper }: Cholesky, sides: Float64Array): void {
  const rank = kept.length;
  const size = rank + skipped.length;
  const count = sides.length && sides.length / size;
  if (!Number.isInteger(count)) {
    throw new SepalError(
      "shape-mismatch",
      `choleskySolve needs right sides of ${size} numbers each, not ${sides.length} in all.`,
    );
  }
  kernel.run((workspace) => {
    const factor = workspace.put(upper);
    const solved = workspace.allocate(8 * count * rank);
    const { f64, exports } = workspace;
    for (let start = 0, at = solved / 8; start < sides.length; start += size) {
      for (let i = 0; i < rank; i++) f64[at++] = sides[start + kept[i]];
    }
    exports.substitute(factor, rank, solved, count);
    sides.fill(0);
    for (let start = 0, at = solved / 8; start < sides.length; start += size) {
      for (let i = 0; i < rank; i++) sides[start + kept[i]] = f64[at++];
    }
  });
}

/** `choleskySolve` for each row of `sides`, into a new matrix. */
export function* choleskySolveSteps(
  factor: Cholesky,
  { rows, cols, data }: MatrixData,
): Steps<Matrix> {
  const size = factor.kept.length + factor.skipped.length;
  if (cols !== size) {
    throw new SepalError(
      "shape-mismatch",
      `choleskySolveSteps needs right sides of ${size} numbers, not ${cols}.`,
    );
  }
  const solutions = new Matrix(rows, cols, data.slice());
  for (let at = 0; at < data.length; at += SIDES_AT_ONCE * cols) {
    choleskySolve(factor, solutions.data.subarray(at, at + SIDES_AT_ONCE * cols));
    yield;
  }
  return solutions;
}
