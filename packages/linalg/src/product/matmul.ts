import type { Matrix, MatrixData } from "../matrix.js";
import { finish } from "../steps.js";
import { productSteps } from "./blocks.js";

export interface MatmulOptions {
  /**
   * Multiplies by the transpose of the left matrix, without forming it.
   * @default false
   */
  readonly transposeLeft?: boolean;
  /**
   * Multiplies by the transpose of the right matrix, without forming it.
   * @default false
   */
  readonly transposeRight?: boolean;
}

function mirrorLowerTriangle({ rows: size, data }: Matrix): void {
  for (let row = 1; row < size; row++) {
    for (let col = 0; col < row; col++) data[col * size + row] = data[row * size + col];
  }
}

/** The matrix product. Each cell is bit for bit what the textbook's loop gives. */
export function matmul(
  a: MatrixData,
  b: MatrixData,
  { transposeLeft = false, transposeRight = false }: MatmulOptions = {},
): Matrix {
  // A matrix times its own transpose is symmetric, so half of it is enough.
  const isSymmetric = a === b && transposeLeft !== transposeRight;
  const right = isSymmetric ? undefined : { matrix: b, transposed: transposeRight };
  const product = finish(productSteps({ matrix: a, transposed: transposeLeft }, right));
  if (isSymmetric) mirrorLowerTriangle(product);
  return product;
}
