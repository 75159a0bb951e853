import { Matrix, type MatrixData } from "./matrix.js";

/** Rows read between moves to the next column, so that they stay in the cache. */
const ROW_BLOCK = 32;

/** A copy with rows as columns. For a product, `matmul` transposes without one. */
export function transpose({ rows, cols, data }: MatrixData): Matrix {
  const result = new Matrix(cols, rows);
  const target = result.data;
  for (let start = 0; start < rows; start += ROW_BLOCK) {
    const end = Math.min(rows, start + ROW_BLOCK);
    for (let col = 0; col < cols; col++) {
      for (let row = start; row < end; row++) target[col * rows + row] = data[row * cols + col];
    }
  }
  return result;
}
