import { SepalError } from "./error.js";
import { checkLimit } from "./limits.js";
import { show } from "./text.js";

/** A dense table of float64 numbers, stored row after row. */
export class Matrix {
  readonly rows: number;
  readonly cols: number;
  /** The cell at (row, col) is `data[row * cols + col]`. */
  readonly data: Float64Array;

  /** Zeros by default. A `Float64Array` is used as it is; any other array is copied. */
  constructor(rows: number, cols: number, data?: ArrayLike<number>) {
    if (!(Number.isInteger(rows) && Number.isInteger(cols) && rows >= 0 && cols >= 0)) {
      throw new SepalError(
        "invalid-input",
        `A matrix needs whole numbers of rows and columns, not ${show(rows)}x${show(cols)}.`,
      );
    }
    checkLimit("cells", rows * cols, "The matrix");
    if (data !== undefined && data.length !== rows * cols) {
      throw new SepalError(
        "shape-mismatch",
        `A ${rows}x${cols} matrix needs ${rows * cols} values, but got ${data.length}.`,
      );
    }
    this.rows = rows;
    this.cols = cols;
    if (data === undefined) this.data = new Float64Array(rows * cols);
    else this.data = data instanceof Float64Array ? data : new Float64Array(data);
  }

  /** Copies rows of equal length. `null` is a missing number, NaN. */
  static from(rows: readonly ArrayLike<number | null>[]): Matrix {
    const cols = rowLength(rows);
    const matrix = new Matrix(rows.length, cols);
    const { data } = matrix;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      for (let j = 0; j < cols; j++) {
        const cell = row[j] ?? Number.NaN;
        if (typeof cell !== "number") {
          throw new SepalError(
            "invalid-input",
            `A matrix holds numbers, but row index ${i}, column index ${j} is ${show(cell)}.`,
          );
        }
        data[i * cols + j] = cell;
      }
    }
    return matrix;
  }

  get(row: number, col: number): number {
    return this.data[
      checkIndex(row, this.rows, "Row") * this.cols + checkIndex(col, this.cols, "Column")
    ];
  }

  /** A copy of one row. */
  row(index: number): Float64Array {
    const start = checkIndex(index, this.rows, "Row") * this.cols;
    return this.data.slice(start, start + this.cols);
  }

  /** A copy of one column. */
  column(index: number): Float64Array {
    const { rows, cols, data } = this;
    checkIndex(index, cols, "Column");
    const values = new Float64Array(rows);
    for (let i = 0; i < rows; i++) values[i] = data[i * cols + index];
    return values;
  }

  toArray(): number[][] {
    const { rows, cols, data } = this;
    return Array.from({ length: rows }, (_, i) => {
      const row = new Array<number>(cols);
      for (let j = 0; j < cols; j++) row[j] = data[i * cols + j];
      return row;
    });
  }
}

/** A matrix without its methods, as it is after crossing to another thread. */
export type MatrixData = Pick<Matrix, "rows" | "cols" | "data">;

export function checkIndex(index: number, size: number, axis: "Row" | "Column"): number {
  if (Number.isInteger(index) && index >= 0 && index < size) return index;
  throw new SepalError(
    "invalid-input",
    `${axis} index ${show(index)} is out of range: there are ${size} ${axis.toLowerCase()}s.`,
  );
}

/** The length that all rows share. A row of another length is refused. */
export function rowLength(rows: readonly ArrayLike<unknown>[]): number {
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!Array.isArray(row) && !ArrayBuffer.isView(row)) {
      throw new SepalError(
        "invalid-input",
        `Row index ${i} is ${show(row)}, where an array is expected. One row is written [[1, 2, 3]].`,
      );
    }
    if (row.length !== rows[0].length) {
      throw new SepalError(
        "shape-mismatch",
        `Row index ${i} has length ${row.length}, but the expected length is ${rows[0].length}, as in the first row.`,
      );
    }
  }
  return rows[0]?.length ?? 0;
}
