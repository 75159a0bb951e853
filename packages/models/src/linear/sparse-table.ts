import { dot, Matrix, type MatrixData } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import type { TableProducts } from "./centred-table.js";

const STEPS_BETWEEN_PAUSES = 2 ** 21;

/** The cells that are not 0, row by row or column by column. Within a line, `places` rise. */
export interface SparseLines {
  /** Where each line's cells start, and then where the last one's end. */
  readonly starts: Int32Array;
  readonly places: Int32Array;
  readonly values: Float64Array;
}

/** A table as `lines - along · acrossᵀ`. `along` has a number for each line. */
export interface SparseSide {
  readonly lines: SparseLines;
  readonly along: Float64Array;
  readonly across: Float64Array;
}

/** How far each cell is from its column's usual value, times its row's scale. */
function* sparseRows(
  { rows, cols, data }: MatrixData,
  usual: Float64Array,
  scales: Float64Array,
): Routine<SparseLines> {
  const starts = new Int32Array(rows + 1);
  let places = new Int32Array(2 * cols);
  let count = 0;
  for (let row = 0; row < rows; row++) {
    if (count + cols > places.length) {
      const full = places;
      places = new Int32Array(2 * full.length);
      places.set(full);
    }
    count = findUnusual(data, row * cols, usual, places, count);
    starts[row + 1] = count;
    if (((row + 1) * cols) % STEPS_BETWEEN_PAUSES < cols) yield;
  }
  const values = new Float64Array(count);
  for (let row = 0, at = 0; row < rows; row++) {
    for (; at < starts[row + 1]; at++) {
      values[at] = scales[row] * (data[row * cols + places[at]] - usual[places[at]]);
    }
  }
  return { starts, places: places.subarray(0, count), values };
}

/** Adds a row's unusual columns to the `count` in `places`, and returns the new count. */
function findUnusual(
  data: Float64Array,
  start: number,
  usual: Float64Array,
  places: Int32Array,
  count: number,
): number {
  for (let col = 0; col < usual.length; col++) {
    if (data[start + col] !== usual[col]) places[count++] = col;
  }
  return count;
}

function transposed({ starts, places, values }: SparseLines, count: number): SparseLines {
  const next = new Int32Array(count + 1);
  for (let at = 0; at < places.length; at++) next[places[at] + 1]++;
  for (let line = 0; line < count; line++) next[line + 1] += next[line];
  const result = { starts: next.slice(), places: places.slice(), values: values.slice() };
  for (let line = 0, at = 0; line + 1 < starts.length; line++) {
    for (; at < starts[line + 1]; at++) {
      const to = next[places[at]]++;
      result.places[to] = line;
      result.values[to] = values[at];
    }
  }
  return result;
}

/** Adds the lines, each times its weight, to `sums`. */
function addLines(
  { starts, places, values }: SparseLines,
  weights: Float64Array,
  sums: Float64Array,
): void {
  for (let line = 0; line < weights.length; line++) {
    const weight = weights[line];
    if (weight === 0) continue;
    for (let at = starts[line], end = starts[line + 1]; at < end; at++) {
      sums[places[at]] += weight * values[at];
    }
  }
}

/** Adds to `cells` one row of the lines' cross products, up to the diagonal. Returns the steps taken. */
function addProductsOf(
  line: number,
  own: SparseLines,
  other: SparseLines,
  cells: Float64Array,
): number {
  const { starts, places, values } = other;
  let steps = 0;
  for (let at = own.starts[line]; at < own.starts[line + 1]; at++) {
    const value = own.values[at];
    const end = starts[own.places[at] + 1];
    for (let k = starts[own.places[at]]; k < end && places[k] <= line; k++, steps++) {
      cells[places[k]] += value * values[k];
    }
  }
  return steps;
}

/**
 * A centred table whose columns mostly hold one value each, as counts of words and one-hot columns
 * do, scaled or not. Only the other cells are kept, and the centring is a correction of rank one.
 */
export class SparseTable implements TableProducts {
  readonly byRows: SparseSide;
  readonly byColumns: SparseSide;
  /** The weighted mean of each column. */
  readonly means: Float64Array;

  private constructor(
    lines: SparseLines,
    usual: Float64Array,
    scales: Float64Array,
    isCentred: boolean,
  ) {
    const sums = new Float64Array(usual.length);
    addLines(lines, scales, sums);
    const total = dot(scales, scales);
    const shifts = sums.map((sum, col) => (isCentred ? sum / total : -usual[col]));
    this.means = sums.map((sum, col) => usual[col] + sum / total);
    this.byRows = { lines, along: scales, across: shifts };
    this.byColumns = { lines: transposed(lines, usual.length), along: shifts, across: scales };
  }

  static *of(
    table: MatrixData,
    usual: Float64Array,
    scales: Float64Array,
    isCentred: boolean,
  ): Routine<SparseTable> {
    return new SparseTable(yield* sparseRows(table, usual, scales), usual, scales, isCentred);
  }

  *crossProducts(byRows: boolean): Routine<Matrix> {
    const [own, other] = byRows ? [this.byRows, this.byColumns] : [this.byColumns, this.byRows];
    const { along, across } = own;
    const size = along.length;
    // With S for the lines, a for `along` and b for `across`, the products are S Sᵀ - a hᵀ - h aᵀ,
    // where h = S b - (b · b / 2) a.
    const squares = dot(across, across);
    const half = along.map((value) => (-squares / 2) * value);
    addLines(other.lines, across, half);
    const products = new Matrix(size, size);
    for (let i = 0, steps = 0; i < size; i++) {
      const cells = products.data.subarray(i * size, i * size + i + 1);
      steps += i + addProductsOf(i, own.lines, other.lines, cells);
      for (let j = 0; j <= i; j++) cells[j] -= along[i] * half[j] + half[i] * along[j];
      if (steps < STEPS_BETWEEN_PAUSES) continue;
      steps = 0;
      yield;
    }
    return products;
  }

  *combine(weights: Matrix, byRows: boolean): Routine<Matrix> {
    const { lines, along, across } = byRows ? this.byRows : this.byColumns;
    const size = across.length;
    const sums = new Matrix(weights.rows, size);
    for (let row = 0; row < weights.rows; row++) {
      const [factors, cells] = [weights.row(row), sums.data.subarray(row * size, (row + 1) * size)];
      addLines(lines, factors, cells);
      const share = dot(factors, along);
      for (let at = 0; at < size; at++) cells[at] -= share * across[at];
      yield;
    }
    return sums;
  }
}
