// The residuals r = y - X w as coordinate descent follows them, in the cheapest form for each table.
import { combine, dot } from "@sepal/linalg";
import { eachBlock } from "../data/passes/blocks.js";
import type { Routine } from "../runtime/job.js";
import { equationsOf, isNarrow, type RegressionTable } from "./regression-table.js";
import { type SparseSide, SparseTable } from "./sparse-table.js";
import type { Workspace } from "./table.wasm.js";

const CELLS_BETWEEN_PAUSES = 2 ** 20;

export interface Residuals {
  /** Each column's dot product with itself. */
  readonly squares: Float64Array;
  /** About how many numbers a call for one column reads. */
  readonly cost: number;
  /** A column's dot product with the residuals. */
  pull(col: number): number;
  /** Follows a change to a column's coefficient. */
  move(col: number, change: number): void;
  /** The residuals' dot product with themselves. */
  sumOfSquares(coefficients: Float64Array): number;
}

/** Keeps only Xᵀ r, so that a sweep takes no time in the rows. */
function* byCrossProducts(table: RegressionTable): Routine<Residuals> {
  const { products: cells, pulls: start } = yield* equationsOf(table);
  const pulls = start.slice();
  const columns = Array.from(start, (_, i) =>
    start.map((_, j) => cells.get(Math.max(i, j), Math.min(i, j))),
  );
  return {
    squares: start.map((_, col) => columns[col][col]),
    cost: start.length,
    pull: (col) => pulls[col],
    move: (col, change) => combine(pulls, pulls, -change, columns[col]),
    sumOfSquares: (coefficients) =>
      table.targetSquares - dot(coefficients, start) - dot(coefficients, pulls),
  };
}

function* byDenseColumns(
  { features: { rows, cols, data }, centres, weights, targets }: RegressionTable,
  workspace: Workspace,
): Routine<Residuals> {
  const residuals = workspace.put(targets);
  const first = workspace.allocate(8 * rows * cols);
  const centresAt = workspace.put(centres);
  const scales = workspace.put(weights?.map(Math.sqrt) ?? new Float64Array(rows).fill(1));
  const { exports } = workspace;
  const step = Math.ceil(CELLS_BETWEEN_PAUSES / cols);
  for (let done = 0; done < rows; done += step) {
    const part = { rows: Math.min(step, rows - done), cols, data: data.subarray(done * cols) };
    eachBlock(workspace, part, (block, count, start) => {
      const at = 8 * (done + start);
      exports.putColumns(first + at, 8 * rows, block, count, cols, centresAt, scales + at);
    });
    yield;
  }
  const column = (col: number): number => first + 8 * rows * col;
  return {
    squares: centres.map((_, col) => exports.dot(column(col), column(col), rows)),
    cost: rows,
    pull: (col) => exports.dot(column(col), residuals, rows),
    move: (col, change) => exports.addScaled(residuals, -change, column(col), rows),
    sumOfSquares: () => exports.dot(residuals, residuals, rows),
  };
}

/** The residuals are `partial + level · scales`, so that the centring touches no row. */
function bySparseColumns(
  { lines: { starts, places, values }, along: shifts, across: scales }: SparseSide,
  targets: Float64Array,
): Residuals {
  const dotWith = (col: number, vector: Float64Array): number => {
    let sum = 0;
    for (let at = starts[col], end = starts[col + 1]; at < end; at++)
      sum += values[at] * vector[places[at]];
    return sum;
  };
  const totalWeight = dot(scales, scales);
  const sums = shifts.map((_, col) => dotWith(col, scales));
  const partial = targets.slice();
  let level = 0;
  let weightedSum = dot(scales, targets);
  return {
    squares: shifts.map((shift, col) => {
      const cells = values.subarray(starts[col], starts[col + 1]);
      return Math.max(0, dot(cells, cells) + shift * (shift * totalWeight - 2 * sums[col]));
    }),
    cost: 1 + values.length / shifts.length,
    pull: (col) => dotWith(col, partial) + level * sums[col] - shifts[col] * weightedSum,
    move(col, change) {
      for (let at = starts[col], end = starts[col + 1]; at < end; at++)
        partial[places[at]] -= change * values[at];
      level += change * shifts[col];
      weightedSum -= change * (sums[col] - shifts[col] * totalWeight);
    },
    sumOfSquares: () =>
      partial.reduce((sum, value, row) => sum + (value + level * scales[row]) ** 2, 0),
  };
}

/** The residuals of coefficients that are all 0. */
export function* residualsOf(table: RegressionTable, workspace: Workspace): Routine<Residuals> {
  const { features, products } = table;
  if (isNarrow(features)) return yield* byCrossProducts(table);
  if (products instanceof SparseTable) return bySparseColumns(products.byColumns, table.targets);
  return yield* byDenseColumns(table, workspace);
}
