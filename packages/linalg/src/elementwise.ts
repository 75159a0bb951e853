import { SepalError } from "./error.js";
import { Matrix, type MatrixData } from "./matrix.js";
import { show } from "./text.js";

/** A matrix of the same shape, one row to repeat down the matrix, or one number for every cell. */
export type Operand = MatrixData | ArrayLike<number> | number;

function toRowOrMatrix(b: Operand, cols: number): MatrixData {
  if (typeof b === "number") return new Matrix(1, cols, new Float64Array(cols).fill(b));
  if (Array.isArray(b) || ArrayBuffer.isView(b)) return Matrix.from([b as ArrayLike<number>]);
  if ((b as MatrixData | null)?.data instanceof Float64Array) return b as MatrixData;
  throw new SepalError("invalid-input", `Expected a matrix, a row or a number, not ${show(b)}.`);
}

/** A new matrix of the shape of `a` that holds the operand, for the caller to overwrite. */
function broadcast(b: Operand, { rows, cols }: MatrixData, verb: string): Matrix {
  const source = toRowOrMatrix(b, cols);
  if (source.cols !== cols || (source.rows !== rows && source.rows !== 1)) {
    throw new SepalError(
      "shape-mismatch",
      `Cannot ${verb} ${rows}x${cols} and ${source.rows}x${source.cols} cell by cell: the second must have the same shape, or be one row of ${cols}.`,
    );
  }
  const result = new Matrix(rows, cols);
  const { data } = result;
  if (rows > 0) data.set(source.data);
  for (let filled = source.data.length; filled < data.length; filled *= 2) {
    data.copyWithin(filled, 0, filled);
  }
  return result;
}

// Each operation has a loop of its own, since a call for each cell would cost more than the work.

export function add(a: MatrixData, b: Operand): Matrix {
  const result = broadcast(b, a, "add");
  const [left, cells] = [a.data, result.data];
  for (let i = 0; i < cells.length; i++) cells[i] = left[i] + cells[i];
  return result;
}

export function subtract(a: MatrixData, b: Operand): Matrix {
  const result = broadcast(b, a, "subtract");
  const [left, cells] = [a.data, result.data];
  for (let i = 0; i < cells.length; i++) cells[i] = left[i] - cells[i];
  return result;
}

/** Cell by cell. The matrix product is `matmul`. */
export function multiply(a: MatrixData, b: Operand): Matrix {
  const result = broadcast(b, a, "multiply");
  const [left, cells] = [a.data, result.data];
  for (let i = 0; i < cells.length; i++) cells[i] = left[i] * cells[i];
  return result;
}

export function divide(a: MatrixData, b: Operand): Matrix {
  const result = broadcast(b, a, "divide");
  const [left, cells] = [a.data, result.data];
  for (let i = 0; i < cells.length; i++) cells[i] = left[i] / cells[i];
  return result;
}

/** A function, such as `Math.exp`, of every cell. */
export function mapCells({ rows, cols, data }: MatrixData, f: (value: number) => number): Matrix {
  const result = new Matrix(rows, cols);
  for (let i = 0; i < data.length; i++) result.data[i] = f(data[i]);
  return result;
}
