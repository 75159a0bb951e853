import { dot, Matrix, type MatrixData, SepalError } from "@sepal/linalg";
import { describeColumn, type Features } from "../data/features.js";
import { weightedRows } from "../data/hold-out.js";
import { subset } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { weightedMean } from "../statistics/weighted.js";
import type { RegressionSet } from "../tasks/regressor.js";
import { CentredTable } from "./centred-table.js";
import { SparseTable } from "./sparse-table.js";

/** The rows that tell a column's usual value. */
const SAMPLE_ROWS = 31;
/** A table is sparse if at most this share of its cells differ from their column's usual value. */
const SPARSE_SHARE = 0.15;

/**
 * A weighted regression as a plain one: with an intercept the columns and the target are centred,
 * and each row is multiplied by the root of its weight.
 */
export interface RegressionTable {
  /** The rows that have some weight, as they were given. */
  readonly features: Features;
  readonly products: CentredTable | SparseTable;
  readonly targets: Float64Array;
  /** Weights are divided by the largest, `weightUnit`, so that their sums cannot overflow. */
  readonly weights: Float64Array | undefined;
  readonly weightUnit: number;
  readonly totalWeight: number;
  /** The weighted mean of each column. */
  readonly means: Float64Array;
  /** What was taken from each column and from the target: their means, or 0. */
  readonly centres: Float64Array;
  readonly targetCentre: number;
}

/** Each column's median in some rows, which is the value that most of them hold if there is one. */
function usualValues({ rows, cols, data }: MatrixData): { usual: Float64Array; isSparse: boolean } {
  const sample = new Float64Array(Math.min(rows, SAMPLE_ROWS));
  const starts = Int32Array.from(sample, (_, i) => Math.floor((i * rows) / sample.length) * cols);
  const usual = new Float64Array(cols);
  let unusual = 0;
  for (let col = 0; col < cols; col++) {
    for (let i = 0; i < sample.length; i++) sample[i] = data[starts[i] + col];
    usual[col] = sample.sort()[sample.length >> 1];
    for (let i = 0; i < sample.length; i++) if (sample[i] !== usual[col]) unusual++;
  }
  return { usual, isSparse: unusual <= SPARSE_SHARE * sample.length * cols };
}

/** Sums are taken about the usual values, so that a constant column's mean is exact. */
function* meansOf(
  features: MatrixData,
  usual: Float64Array,
  weights: Float64Array,
  totalWeight: number,
): Routine<Float64Array> {
  const sums = yield* new CentredTable(features, usual).combine(
    new Matrix(1, features.rows, weights),
    true,
  );
  return sums.data.map((sum, col) => usual[col] + sum / totalWeight);
}

export function* regressionTable(
  all: RegressionSet,
  hasIntercept: boolean,
): Routine<RegressionTable> {
  const data = all.weights?.includes(0) ? subset(all, weightedRows(all)) : all;
  const { features } = data;
  const weightUnit = data.weights?.reduce((a, b) => Math.max(a, b)) ?? 1;
  const weights = data.weights?.map((weight) => weight / weightUnit);
  const totalWeight = weights?.reduce((sum, weight) => sum + weight) ?? features.rows;
  const scales = weights?.map(Math.sqrt);

  // Until it is filled in, it stands for weights of 1.
  const targets = new Float64Array(features.rows).fill(1);
  const { usual, isSparse } = usualValues(features);
  const sparse = isSparse
    ? yield* SparseTable.of(
        features,
        usual,
        scales ?? new Float64Array(features.rows).fill(1),
        hasIntercept,
      )
    : undefined;
  const means = sparse?.means ?? (yield* meansOf(features, usual, weights ?? targets, totalWeight));
  const centres = hasIntercept ? means : new Float64Array(features.cols);
  const products = sparse ?? new CentredTable(features, centres, scales);

  const targetCentre = hasIntercept ? weightedMean(data.targets, weights) : 0;
  for (let row = 0; row < targets.length; row++) {
    targets[row] = (scales ? scales[row] : 1) * (data.targets[row] - targetCentre);
  }
  if (!Number.isFinite(dot(targets, targets))) {
    throw new SepalError(
      "invalid-input",
      "The values of y are too large to square. Give them in a larger unit.",
    );
  }
  return {
    features,
    products,
    targets,
    weights,
    weightUnit,
    totalWeight,
    means,
    centres,
    targetCentre,
  };
}

/** Refuses a table whose sums of squares, one for each column, have overflowed. */
export function checkSquares(features: Features, squares: Float64Array): void {
  const col = squares.findIndex((sum) => !Number.isFinite(sum));
  if (col < 0) return;
  throw new SepalError(
    "invalid-input",
    `The values in ${describeColumn(features, col)} are too large to square. Shrink them, as signedLog() does.`,
    { columns: [features.columns[col].name] },
  );
}
