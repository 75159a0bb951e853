import { Matrix, type MatrixData, matmul } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";

/** The side of a tile. Two of them multiply in about a millisecond. */
const TILE = 256;

/** Products with a table X, whose columns are centred and whose rows are scaled. */
export interface TableProducts {
  /** The lower triangle of Xᵀ X or, `byRows`, of X Xᵀ. Cells above it mean nothing. */
  crossProducts(byRows: boolean): Routine<Matrix>;
  /** weights · X or, unless `byRows`, weights · Xᵀ: a sum of rows, or of columns, for each row. */
  combine(weights: Matrix, byRows: boolean): Routine<Matrix>;
}

/** A table less its column means. It is centred a tile at a time, and never whole. */
export class CentredTable implements TableProducts {
  readonly #features: MatrixData;
  readonly #scales: Float64Array | undefined;
  readonly #means: Float64Array;
  readonly #buffers: Float64Array[] = [];

  constructor(features: MatrixData, means: Float64Array, scales?: Float64Array) {
    this.#scales = scales;
    this.#features = features;
    this.#means = means;
  }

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

  *combine(weights: Matrix, byRows: boolean): Routine<Matrix> {
    const { rows, cols } = this.#features;
    const [depth, size] = byRows ? [rows, cols] : [cols, rows];
    const sums = new Matrix(weights.rows, size);
    for (let done = 0; done < depth; done += TILE) {
      const part = columnsFrom(weights, done);
      for (let at = 0; at < size; at += TILE) {
        const tile = byRows ? this.#tile(done, at, 0) : this.#tile(at, done, 0);
        addTile(sums, 0, at, matmul(part, tile, { transposeRight: !byRows }));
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
      const scale = this.#scales?.[row + i] ?? 1;
      for (let j = col; j < col + width; j++) cells[at++] = scale * (data[start + j] - means[j]);
    }
    return new Matrix(height, width, cells);
  }
}

/** A tile's width of columns. */
function columnsFrom(matrix: Matrix, first: number): Matrix {
  if (matrix.cols <= TILE) return matrix;
  const length = Math.min(TILE, matrix.cols - first);
  const part = new Matrix(matrix.rows, length);
  for (let row = 0, from = first; row < matrix.rows; row++, from += matrix.cols) {
    part.data.set(matrix.data.subarray(from, from + length), row * length);
  }
  return part;
}

function addTile(target: Matrix, row: number, col: number, { rows, cols, data }: Matrix): void {
  const cells = target.data;
  for (let i = 0; i < rows; i++) {
    const start = (row + i) * target.cols + col;
    for (let j = 0; j < cols; j++) cells[start + j] += data[i * cols + j];
  }
}
