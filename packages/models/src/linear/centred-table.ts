import { Matrix, matmul, selectColumns } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Routine } from "../runtime/job.js";

/** The side of a tile. Two of them multiply in about a millisecond. */
const TILE = 256;

/** Products with a table less its column means. It is centred a tile at a time, and never whole. */
export class CentredTable {
  readonly #features: Features;
  readonly #means: Float64Array;
  readonly #buffers: Float64Array[] = [];

  constructor(features: Features, means: Float64Array) {
    this.#features = features;
    this.#means = means;
  }

  /** The lower triangle of Xᵀ X or, `byRows`, of X Xᵀ. Some cells above it are filled too. */
  *crossProducts(byRows: boolean): Routine<Matrix> {
    const { rows, cols } = this.#features;
    const [size, depth] = byRows ? [rows, cols] : [cols, rows];
    const tileAt = (line: number, done: number, buffer: number): Matrix =>
      byRows ? this.#tile(line, done, buffer) : this.#tile(done, line, buffer);
    const sides = { transposeLeft: !byRows, transposeRight: byRows };
    const products = new Matrix(size, size);
    for (let done = 0; done < depth; done += TILE) {
      for (let i = 0; i < size; i += TILE) {
        const left = tileAt(i, done, 0);
        for (let j = 0; j <= i; j += TILE) {
          addTile(products, i, j, matmul(left, j === i ? left : tileAt(j, done, 1), sides));
          yield;
        }
      }
    }
    return products;
  }

  /** weights · X, for weights with a column for each row of X. */
  *combineRows(weights: Matrix): Routine<Matrix> {
    const { rows, cols } = this.#features;
    const sums = new Matrix(weights.rows, cols);
    for (let row = 0; row < rows; row += TILE) {
      const part = columnsFrom(weights, row);
      for (let col = 0; col < cols; col += TILE) {
        addTile(sums, 0, col, matmul(part, this.#tile(row, col, 0)));
        yield;
      }
    }
    return sums;
  }

  /** X · directionsᵀ. */
  project(directions: Matrix): Matrix {
    const { rows, cols } = this.#features;
    const scores = new Matrix(rows, directions.rows);
    for (let col = 0; col < cols; col += TILE) {
      const part = columnsFrom(directions, col);
      for (let row = 0; row < rows; row += TILE) {
        addTile(scores, row, 0, matmul(this.#tile(row, col, 0), part, { transposeRight: true }));
      }
    }
    return scores;
  }

  /** The tile with this corner. It lasts until the same buffer is used again. */
  #tile(row: number, col: number, buffer: number): Matrix {
    const { rows, cols, data } = this.#features;
    const means = this.#means;
    const [height, width] = [Math.min(TILE, rows - row), Math.min(TILE, cols - col)];
    this.#buffers[buffer] ??= new Float64Array(Math.min(TILE, rows) * Math.min(TILE, cols));
    const cells = this.#buffers[buffer].subarray(0, height * width);
    for (let i = 0, at = 0; i < height; i++) {
      const start = (row + i) * cols;
      for (let j = col; j < col + width; j++) cells[at++] = data[start + j] - means[j];
    }
    return new Matrix(height, width, cells);
  }
}

/** A tile's width of columns. */
function columnsFrom(matrix: Matrix, first: number): Matrix {
  if (matrix.cols <= TILE) return matrix;
  const length = Math.min(TILE, matrix.cols - first);
  return selectColumns(
    matrix,
    Int32Array.from({ length }, (_, i) => first + i),
  );
}

function addTile(target: Matrix, row: number, col: number, { rows, cols, data }: Matrix): void {
  const cells = target.data;
  for (let i = 0; i < rows; i++) {
    const start = (row + i) * target.cols + col;
    for (let j = 0; j < cols; j++) cells[start + j] += data[i * cols + j];
  }
}
