import { SepalError } from "../error.js";
import { Matrix, type MatrixData } from "../matrix.js";
import { checkFinite, checkSquare } from "./checks.js";
import { kernel } from "./vectors.wasm.js";

/** The power of two that brings the largest of some values near 1. Scaling by it is exact. */
function unitScale(values: Float64Array, start: number, count: number, step: number): number {
  let largest = 0;
  for (let i = 0; i < count; i++) largest = Math.max(largest, Math.abs(values[start + i * step]));
  return 2 ** Math.min(1023, -Math.ceil(Math.log2(largest)));
}

/** Gaussian elimination with partial pivoting, on the rows of [a | b]. */
function solveMatrix(a: MatrixData, b: MatrixData): Matrix {
  const size = a.rows;
  const width = size + b.cols;
  return kernel.run((workspace) => {
    const first = workspace.allocate(8 * size * width) / 8;
    const { f64, exports } = workspace;
    const starts = Array.from({ length: size }, (_, row) => first + row * width);

    // With rows and columns on one scale, a tiny pivot means a singular matrix and not small units.
    starts.forEach((start, row) => {
      const scale = unitScale(a.data, row * size, size, 1);
      for (let j = 0; j < size; j++) f64[start + j] = a.data[row * size + j] * scale;
      for (let j = 0; j < b.cols; j++) f64[start + size + j] = b.data[row * b.cols + j] * scale;
    });
    const columnScales = starts.map((_, col) => unitScale(f64, first + col, size, width));
    for (const start of starts) for (let j = 0; j < size; j++) f64[start + j] *= columnScales[j];

    for (let col = 0; col < size; col++) {
      let best = col;
      for (let row = col + 1; row < size; row++) {
        if (Math.abs(f64[starts[row] + col]) > Math.abs(f64[starts[best] + col])) best = row;
      }
      [starts[col], starts[best]] = [starts[best], starts[col]];
      const pivot = starts[col] + col;
      if (Math.abs(f64[pivot]) <= size * Number.EPSILON) {
        throw new SepalError(
          "invalid-input",
          `The matrix is singular: column index ${col} is 0 or a combination of those before it, so there is no single solution.`,
        );
      }
      for (let row = col + 1; row < size; row++) {
        const cell = starts[row] + col;
        exports.addScaled(8 * cell, -f64[cell] / f64[pivot], 8 * pivot, width - col);
      }
    }

    const x = new Matrix(size, b.cols);
    for (let col = size - 1; col >= 0; col--) {
      const solved = starts[col] + size;
      for (let j = 0; j < b.cols; j++) {
        f64[solved + j] /= f64[starts[col] + col];
        x.data[col * b.cols + j] = f64[solved + j] * columnScales[col];
      }
      for (let row = 0; row < col; row++) {
        exports.addScaled(8 * (starts[row] + size), -f64[starts[row] + col], 8 * solved, b.cols);
      }
    }
    return x;
  });
}

/** The x with a · x = b, for one right side or a column for each. A singular `a` is refused. */
export function solve(a: MatrixData, b: ArrayLike<number>): Float64Array;
export function solve(a: MatrixData, b: MatrixData): Matrix;
export function solve(a: MatrixData, b: MatrixData | ArrayLike<number>): Matrix | Float64Array {
  const right = "length" in b ? new Matrix(b.length, 1, Matrix.from([b]).data) : b;
  checkSquare(a, "solve");
  if (right.rows !== a.rows) {
    throw new SepalError(
      "shape-mismatch",
      `solve needs a right side of ${a.rows} rows for a ${a.rows}x${a.cols} matrix, not ${right.rows}.`,
    );
  }
  checkFinite(a, "solve");
  checkFinite(right, "The right side of solve");
  const x = solveMatrix(a, right);
  return "length" in b ? x.data : x;
}
