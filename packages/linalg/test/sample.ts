import { Matrix, Random } from "@sepal/linalg";

export function randomMatrix(rows: number, cols: number, seed = 0): Matrix {
  const random = new Random(seed);
  return new Matrix(
    rows,
    cols,
    Array.from({ length: rows * cols }, () => random.normal()),
  );
}

export function diagonalMatrix(values: ArrayLike<number>): Matrix {
  const matrix = new Matrix(values.length, values.length);
  for (let i = 0; i < values.length; i++) matrix.data[i * (values.length + 1)] = values[i];
  return matrix;
}

/** A matrix from rows written as "1 2; 3 4". */
export function matrixOf(text: string): Matrix {
  return Matrix.from(text.split(";").map((row) => row.trim().split(/ +/).map(Number)));
}
