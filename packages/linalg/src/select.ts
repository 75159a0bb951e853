import { checkIndex, Matrix, type MatrixData } from "./matrix.js";

/** The given rows, in the given order, as a new matrix. Its data is `into`, if that is given. */
export function selectRows(
  { rows, cols, data }: MatrixData,
  indices: ArrayLike<number>,
  into?: Float64Array,
): Matrix {
  const result = new Matrix(indices.length, cols, into);
  const target = result.data;
  for (let i = 0, at = 0; i < indices.length; i++) {
    const start = checkIndex(indices[i], rows, "Row") * cols;
    for (let j = 0; j < cols; j++) target[at++] = data[start + j];
  }
  return result;
}

/** The given columns, in the given order, as a new matrix. Its data is `into`, if that is given. */
export function selectColumns(
  { rows, cols, data }: MatrixData,
  indices: ArrayLike<number>,
  into?: Float64Array,
): Matrix {
  for (let j = 0; j < indices.length; j++) checkIndex(indices[j], cols, "Column");
  const result = new Matrix(rows, indices.length, into);
  const target = result.data;
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < indices.length; j++) target[at++] = data[i * cols + indices[j]];
  }
  return result;
}
