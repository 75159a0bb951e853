import { SepalError } from "../error.js";
import type { Workspace } from "../kernels/workspace.js";
import { Matrix, type MatrixData } from "../matrix.js";
import { finish, type Steps } from "../steps.js";
import { show } from "../text.js";
import { checkFinite, checkSquare } from "./checks.js";
import { diagonalise, type Sweep, tridiagonalise } from "./tridiagonal.js";
import { type Exports, kernel } from "./vectors.wasm.js";

export interface Eigen {
  /** Every eigenvalue, from the largest down. */
  readonly values: Float64Array;
  /** A row of length 1 for each of the first eigenvalues. Its sign means nothing. */
  readonly vectors: Matrix;
}

/** How many eigenvectors are wanted, or a function that decides from the eigenvalues. */
export type VectorCount = number | ((values: Float64Array) => number);

function ascendingOrder(size: number, valueAt: (index: number) => number): number[] {
  return Array.from({ length: size }, (_, index) => index).sort((a, b) => valueAt(a) - valueAt(b));
}

/** Turns the columns at `vectors`, `count` of them, back through both stages. */
function* transformBack(
  workspace: Workspace<Exports>,
  reflections: number,
  sweeps: readonly Sweep[],
  vectors: number,
  size: number,
  count: number,
): Steps<void> {
  const shares = workspace.allocate(8 * count);
  const { f64 } = workspace;
  const { addScaled, rotate } = workspace.exports;
  const step = 8 * count;
  for (const { last, angles } of sweeps.toReversed()) {
    for (let at = angles.length - 2; at >= 0; at -= 2) {
      const row = vectors + (last - at / 2) * step;
      rotate(row, row + step, angles[at], angles[at + 1], count);
    }
    yield;
  }
  for (let row = 1; row < size; row++) {
    const v = reflections / 8 + row * size;
    f64.fill(0, shares / 8, shares / 8 + count);
    for (let i = 0; i < row; i++) addScaled(shares, f64[v + i], vectors + i * step, count);
    for (let i = 0; i < row; i++) addScaled(vectors + i * step, -f64[v + i], shares, count);
    yield;
  }
}

/** `symmetricEigen` as a generator, for callers that must pause. */
export function* symmetricEigenSteps(
  matrix: MatrixData,
  wanted: VectorCount = matrix.rows,
): Steps<Eigen> {
  checkSquare(matrix, "symmetricEigen");
  checkFinite(matrix, "symmetricEigen");
  const { rows: size, data } = matrix;
  // With the large cells last, small eigenvalues survive beside large ones.
  const order = ascendingOrder(size, (i) => Math.abs(data[i * size + i]));
  const workspace = kernel.acquire();
  try {
    const lower = workspace.allocate(8 * size * size);
    let scale = Number.MIN_VALUE;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) scale = Math.max(scale, Math.abs(data[i * size + j]));
    }
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        const cell = Math.max(order[i], order[j]) * size + Math.min(order[i], order[j]);
        workspace.f64[lower / 8 + i * size + j] = data[cell] / scale;
      }
      yield;
    }
    const tridiagonal = yield* tridiagonalise(workspace, lower, size);
    const sweeps = yield* diagonalise(tridiagonal);
    const ranks = ascendingOrder(size, (i) => -tridiagonal.diagonal[i]);
    const values = Float64Array.from(ranks, (i) => tridiagonal.diagonal[i] * scale);

    const count = typeof wanted === "function" ? wanted(values) : wanted;
    if (!Number.isInteger(count) || count < 0 || count > size) {
      throw new SepalError(
        "invalid-option",
        `A ${size}x${size} matrix has 0 to ${size} eigenvectors to give, not ${show(count)}.`,
      );
    }
    const columns = workspace.allocateZeros(8 * size * count);
    for (let k = 0; k < count; k++) workspace.f64[columns / 8 + ranks[k] * count + k] = 1;
    yield* transformBack(workspace, lower, sweeps, columns, size, count);
    const vectors = new Matrix(count, size);
    for (let i = 0; i < size; i++) {
      for (let k = 0; k < count; k++) {
        vectors.data[k * size + order[i]] = workspace.f64[columns / 8 + i * count + k];
      }
      yield;
    }
    return { values, vectors };
  } finally {
    workspace.release();
  }
}

/**
 * The eigenvalues and leading eigenvectors of a symmetric matrix, of which only the lower triangle
 * is used. Time grows with the cube of the size; all vectors take some times longer than a few.
 */
export function symmetricEigen(matrix: MatrixData, count?: VectorCount): Eigen {
  return finish(symmetricEigenSteps(matrix, count));
}
