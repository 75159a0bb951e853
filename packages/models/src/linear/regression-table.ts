import { Matrix, type MatrixData, SepalError } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import { weightedRows } from "../data/hold-out.js";
import { subset } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import { remember } from "../runtime/remember.js";
import { checkSquares } from "../statistics/check-squares.js";
import { momentsOf } from "../statistics/moments.js";
import type { RegressionSet } from "../tasks/regressor.js";
import { CentredTable } from "./centred-table.js";
import { type NormalEquations, normalEquations } from "./normal-equations.js";
import { SparseTable } from "./sparse-table.js";

/** The rows that tell a column's usual value. */
const SAMPLE_ROWS = 31;
/** A table is sparse if at most this share of its cells differ from their column's usual value. */
const SPARSE_SHARE = 0.15;
const NARROW_COLUMNS = 200;

/**
 * A weighted regression as a plain one: with an intercept the columns and the target are centred,
 * and each row is multiplied by the root of its weight.
 */
export interface RegressionTable {
  /** The rows that have some weight, as they were given. */
  readonly features: Features;
  readonly products: CentredTable | SparseTable;
  /** Kept by `equationsOf`, unless finding the means gave them too. */
  normal?: NormalEquations;
  /** Made when first read, since a narrow table seldom needs them. */
  readonly targets: Float64Array;
  readonly targetSquares: number;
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

/** For each column, the value that most of some rows hold or, where there is none, their mean. */
export function usualValues({ rows, cols, data }: MatrixData): {
  usual: Float64Array;
  isSparse: boolean;
} {
  const count = Math.min(rows, SAMPLE_ROWS);
  const starts = new Int32Array(count).map((_, i) => Math.floor((i * rows) / count) * cols);
  const usual = new Float64Array(cols);
  let unusual = 0;
  for (let col = 0; col < cols; col++) {
    // Boyer and Moore's vote: a value that has a majority ends as the leader.
    let leader = 0;
    for (let i = 0, lead = 0; i < count; i++) {
      if (lead === 0) leader = data[starts[i] + col];
      lead += data[starts[i] + col] === leader ? 1 : -1;
    }
    let others = 0;
    let sum = 0;
    for (let i = 0; i < count; i++) {
      if (data[starts[i] + col] !== leader) others++;
      sum += data[starts[i] + col] - leader;
    }
    usual[col] = 2 * others < count ? leader : leader + sum / count;
    unusual += others;
  }
  return { usual, isSparse: unusual <= SPARSE_SHARE * count * cols };
}

function checkTargetSquares(squares: number): void {
  if (Number.isFinite(squares)) return;
  throw new SepalError(
    "invalid-input",
    "The values of y are too large to square. Give them in a larger unit.",
  );
}

function* newTable(all: RegressionSet, hasIntercept: boolean): Routine<RegressionTable> {
  const data = all.weights?.includes(0) ? subset(all, weightedRows(all)) : all;
  const { features } = data;
  const { rows, cols } = features;
  const weightUnit = data.weights?.reduce((a, b) => Math.max(a, b)) ?? 1;
  const weights = data.weights?.map((weight) => weight / weightUnit);
  const totalWeight = weights?.reduce((sum, weight) => sum + weight) ?? rows;
  const scales = weights?.map(Math.sqrt);
  const column = { ...features, cols: 1, data: data.targets, mayHaveMissing: false };
  const moments = momentsOf({ features: column, weights }, () => {});
  const [mean] = moments.means;
  const targetCentre = hasIntercept ? mean : 0;
  const targetSquares = totalWeight * (moments.variances[0] + (mean - targetCentre) ** 2);
  checkTargetSquares(targetSquares);
  let targets: Float64Array | undefined;

  const { usual, isSparse } = usualValues(features);
  let sparse: SparseTable | undefined;
  let normal: NormalEquations | undefined;
  if (isSparse) {
    sparse = yield* SparseTable.of(
      features,
      usual,
      scales ?? new Float64Array(rows).fill(1),
      hasIntercept,
    );
  } else if (isNarrow(features)) {
    normal = yield* normalEquations(features, hasIntercept ? usual : undefined, {
      values: data.targets,
      centre: targetCentre,
      scales,
    });
  }
  const { means } = sparse ?? normal ?? momentsOf({ features, weights });
  const centres = hasIntercept ? means : new Float64Array(cols);
  const products = sparse ?? new CentredTable(features, centres, scales);
  return {
    features,
    products,
    normal,
    get targets() {
      targets ??= data.targets.map((value, row) => (scales?.[row] ?? 1) * (value - targetCentre));
      return targets;
    },
    targetSquares,
    weights,
    weightUnit,
    totalWeight,
    means,
    centres,
    targetCentre,
  };
}

/** Candidates on one fold often differ only in their penalties, so they share their table. */
export function regressionTable(
  data: RegressionSet,
  hasIntercept: boolean,
): Routine<RegressionTable> {
  return remember(data, [newTable, hasIntercept, data.targets, data.weights], () =>
    newTable(data, hasIntercept),
  );
}

/** Whether the columns' cross products cost no more than some tens of passes over the table. */
export function isNarrow({ rows, cols }: MatrixData): boolean {
  return cols <= Math.min(rows, NARROW_COLUMNS);
}

export function* equationsOf(table: RegressionTable): Routine<NormalEquations> {
  const { features, products, means } = table;
  table.normal ??= {
    products: yield* products.crossProducts(false),
    pulls: (yield* products.combine(new Matrix(1, features.rows, table.targets), true)).data,
    means,
  };
  const equations = table.normal;
  checkSquares(
    features,
    means.map((_, col) => equations.products.get(col, col)),
  );
  return equations;
}
