import { combine, dot, Matrix } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import { checkSquares } from "../statistics/check-squares.js";
import { momentsOf } from "../statistics/moments.js";
import { CentredTable } from "./centred-table.js";
import { equationsOf, type RegressionTable } from "./regression-table.js";
import {
  nearestWeights,
  type Span,
  shortestWithDots,
  spanOf,
  type Vectors,
  vectorsOf,
} from "./span.js";

/** A value is uncertain by this share of its size, however little of that the centring leaves. */
const PRECISION = 2 * Number.EPSILON;
/** A column this many times larger than another is, to 12 digits, free of the penalty beside it. */
const WIDEST_GAP = 1e6;

/**
 * Ridge regression is plain least squares once each vector has a further coordinate of its own,
 * where it holds the root of the penalty. Those coordinates follow the first `length`.
 */
function penalised(vectors: Vectors, length: number, penalty: number): Vectors {
  const root = Math.sqrt(penalty);
  return {
    *combine(weights) {
      const heads = yield* vectors.combine(weights);
      const sums = new Matrix(weights.rows, length + weights.cols);
      for (let row = 0; row < sums.rows; row++) {
        sums.data.set(heads.row(row), row * sums.cols);
        sums.data.set(
          weights.row(row).map((weight) => root * weight),
          row * sums.cols + length,
        );
      }
      return sums;
    },
    *dots({ rows, cols, data }) {
      const heads = new Matrix(rows, length);
      for (let row = 0; row < rows; row++) {
        heads.data.set(data.subarray(row * cols, row * cols + length), row * length);
      }
      const dots = yield* vectors.dots(heads);
      for (let row = 0; row < rows; row++) {
        const own = dots.data.subarray(row * dots.cols, (row + 1) * dots.cols);
        combine(own, own, root, data.subarray(row * cols + length));
      }
      return dots;
    },
  };
}

/** It adds the penalty to the diagonal of `products`, in place. */
function penalisedSpan(
  vectors: Vectors,
  products: Matrix,
  uncertainties: Float64Array,
  length: number,
  penalty: number,
): Routine<Span> {
  for (let i = 0; i < products.rows; i++) products.data[i * (products.cols + 1)] += penalty;
  return spanOf(
    penalty > 0 ? penalised(vectors, length, penalty) : vectors,
    products,
    uncertainties,
  );
}

/** The coefficients are the weights of the columns whose sum is nearest to the target. */
function* solveByColumns(table: RegressionTable, penalty: number): Routine<Float64Array> {
  const { features, products, centres, totalWeight } = table;
  const { rows, cols } = features;
  const normal = yield* equationsOf(table);
  const uncertainties = centres.map(
    (centre) => PRECISION * Math.abs(centre) * Math.sqrt(totalWeight),
  );
  const span = yield* penalisedSpan(
    vectorsOf(products, false),
    new Matrix(cols, cols, normal.products.data.slice()),
    uncertainties,
    rows,
    penalty,
  );
  const target = (): Matrix => {
    const padded = new Matrix(1, penalty > 0 ? rows + cols : rows);
    padded.data.set(table.targets);
    return padded;
  };
  return (yield* nearestWeights(span, new Matrix(1, cols, normal.pulls), target)).data;
}

/**
 * A factor for each column that narrows any huge gap between the larger sizes. `level` is the size
 * that the penalty matches. Below as many columns as `rows`, which can fit alone, gaps do no harm.
 */
function gapClosers(sizes: Float64Array, level: number, rows: number): Float64Array {
  const largest = sizes
    .toSorted()
    .subarray(-rows)
    .filter((size) => size > level);
  const factors = new Map<number, number>();
  let [below, factor] = [largest.length < rows ? level : 0, 1];
  for (const size of largest) {
    if (below > 0) factor *= Math.min(1, (WIDEST_GAP * below) / size);
    factors.set(size, factor);
    below = size;
  }
  return sizes.map((size) => factors.get(size) ?? 1);
}

/** The coefficients are the shortest vector whose dot products with the rows are the targets. */
function* solveByRows(table: RegressionTable, penalty: number): Routine<Float64Array> {
  const { features, weights, targets, centres, totalWeight } = table;
  const { rows, cols, data } = features;
  const { means, variances } = momentsOf({ features, weights });
  const spreads = variances.map((variance, col) =>
    Math.sqrt(variance + (means[col] - centres[col]) ** 2),
  );
  checkSquares(
    features,
    spreads.map((spread) => cols * spread ** 2),
  );
  // Rows mix the columns, so one of timestamps would leave no digits for the others.
  const factors = gapClosers(spreads, Math.sqrt(penalty / totalWeight), rows);
  const scales = weights?.map(Math.sqrt);
  const products = factors.every((factor) => factor === 1)
    ? table.products
    : new CentredTable(
        {
          rows,
          cols,
          data: data.map((value, at) => factors[at % cols] * (value - centres[at % cols])),
        },
        new Float64Array(cols),
        scales,
      );
  const errors = centres.map(
    (centre, col) => factors[col] * Math.min(PRECISION * Math.abs(centre), spreads[col]),
  );
  const uncertainty = Math.sqrt(dot(errors, errors));
  const uncertainties = targets.map((_, row) => uncertainty * (scales?.[row] ?? 1));
  const span = yield* penalisedSpan(
    vectorsOf(products, true),
    yield* products.crossProducts(true),
    uncertainties,
    cols,
    penalty,
  );
  const shortest = yield* shortestWithDots(span, new Matrix(1, rows, targets));
  return factors.map((factor, col) => factor * shortest.data[col]);
}

/** The w that minimises |y - X w|² + penalty |w|², and the smallest where several do. */
export function leastSquares(table: RegressionTable, penalty: number): Routine<Float64Array> {
  const { rows, cols } = table.features;
  return cols > rows ? solveByRows(table, penalty) : solveByColumns(table, penalty);
}
