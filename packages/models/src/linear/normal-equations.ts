// All that a linear fit needs of a table with few columns, from one pass over it.
import { Matrix, type MatrixData } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import { kernel, LANES } from "./table.wasm.js";

/** A block and its packed copy stay in the second cache. */
const BLOCK_CELLS = 2 ** 14;
/** A squared distance from pivot to mean, in variances, past which too many digits cancel. */
const FAR_PIVOT = 30;

export interface NormalEquations {
  /** The lower triangle of Xᵀ X. */
  readonly products: Matrix;
  /** Xᵀ y */
  readonly pulls: Float64Array;
  readonly means: Float64Array;
}

/** The values to predict, what is taken from them, and what each row is multiplied by. */
interface Target {
  readonly values: Float64Array;
  readonly centre: number;
  readonly scales: Float64Array | undefined;
}

/** The lower triangle of the cross products of the columns less `pivots`, the targets and the scales. */
function* productsAbout(
  { rows, cols, data }: MatrixData,
  pivots: Float64Array,
  { values, centre, scales }: Target,
): Routine<Matrix> {
  const width = cols + 2;
  const blockRows = LANES * Math.ceil(Math.min(rows, BLOCK_CELLS / width) / LANES);
  const workspace = kernel.acquire();
  try {
    const sums = workspace.allocateZeros(8 * width * width);
    const pivotsAt = workspace.put(pivots);
    const [tile, packed, targetsAt, scalesAt] = [cols, width, 1, 1].map((size) =>
      workspace.allocateZeros(8 * blockRows * size),
    );
    const { f64, exports } = workspace;
    f64.fill(1, scalesAt / 8, scalesAt / 8 + blockRows);
    for (let start = 0; start < rows; start += blockRows) {
      const end = Math.min(rows, start + blockRows);
      f64.set(data.subarray(start * cols, end * cols), tile / 8);
      f64.set(values.subarray(start, end), targetsAt / 8);
      if (scales) f64.set(scales.subarray(start, end), scalesAt / 8);
      // The spare rows of the last panel count for nothing.
      if (end === rows) f64.fill(0, scalesAt / 8 + end - start, scalesAt / 8 + blockRows);
      const panels = Math.ceil((end - start) / LANES);
      exports.addRowProducts(
        sums,
        tile,
        panels,
        cols,
        pivotsAt,
        targetsAt,
        centre,
        scalesAt,
        packed,
      );
      yield;
    }
    return new Matrix(width, width, workspace.takeFloats(sums, width * width));
  } finally {
    workspace.release();
  }
}

/**
 * The columns are centred afterwards, from sums about values near their means. Without `guesses` at
 * those, they are not centred.
 */
export function* normalEquations(
  table: MatrixData,
  guesses: Float64Array | undefined,
  target: Target,
  mayRepeat = true,
): Routine<NormalEquations> {
  const { cols } = table;
  const pivots = guesses ?? new Float64Array(cols);
  const raw = yield* productsAbout(table, pivots, target);
  const [byTargets, sums] = [raw.row(cols), raw.row(cols + 1)];
  const totalWeight = sums[cols + 1];
  const means = pivots.map((pivot, col) => pivot + sums[col] / totalWeight);
  const shifts = pivots.map((_, col) => (guesses ? sums[col] / totalWeight : 0));
  const products = new Matrix(cols, cols);
  for (let i = 0; i < cols; i++) {
    for (let j = 0; j <= i; j++) {
      products.data[i * cols + j] = raw.data[i * raw.cols + j] - shifts[i] * sums[j];
    }
  }
  if (
    mayRepeat &&
    shifts.some((shift, col) => shift * sums[col] > FAR_PIVOT * products.get(col, col))
  ) {
    return yield* normalEquations(table, means, target, false);
  }
  return {
    products,
    pulls: shifts.map((shift, col) => byTargets[col] - shift * sums[cols]),
    means,
  };
}
