import { combine, dot, type Matrix, Random, SepalError, symmetricEigenSteps } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Routine } from "../runtime/job.js";
import { checkSquares } from "../statistics/check-squares.js";
import { momentsOf } from "../statistics/moments.js";
import { CentredTable } from "./centred-table.js";
import { normalEquations } from "./normal-equations.js";
import { isNarrow, usualValues } from "./regression-table.js";

/** An axis with less than this share of the first one's variance is no longer quite orthogonal. */
const FAINT = 1e-6;
/** The relative error of a few operations. Over many, it grows with the root of their number. */
const ROUNDING = 8 * Number.EPSILON;

interface PrincipalAxes {
  readonly means: Float64Array;
  /** A row of length 1 for each axis. */
  readonly axes: Matrix;
  /** The sum of squares along each axis, and 0 where that is only rounding error. */
  readonly squares: Float64Array;
  /** The sum of squares along all axes, including those left out. */
  readonly total: number;
}

/** Gives rows length 1. Faint ones are made orthogonal afresh, and empty ones are drawn at random. */
function* orthonormalise({ rows, cols, data }: Matrix, squares: Float64Array): Routine<void> {
  const random = new Random(0);
  const axisAt = (row: number): Float64Array => data.subarray(row * cols, (row + 1) * cols);
  for (let row = 0; row < rows; row++) {
    const axis = axisAt(row);
    if (squares[row] === 0) for (let col = 0; col < cols; col++) axis[col] = random.normal();
    // Gram-Schmidt, twice, since once leaves what its own rounding adds.
    for (let i = 0; i < 2 * row && squares[row] <= FAINT * squares[0]; i++) {
      const earlier = axisAt(i % row);
      combine(axis, axis, -dot(axis, earlier), earlier);
      yield;
    }
    const length = Math.sqrt(dot(axis, axis));
    for (let col = 0; col < cols; col++) axis[col] /= length;
  }
}

/** An axis may point either way. Like scikit-learn, choose the one whose largest entry is positive. */
function orient({ cols, data }: Matrix): void {
  for (let start = 0; start < data.length; start += cols) {
    const axis = data.subarray(start, start + cols);
    const largest = axis.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a));
    if (largest < 0) for (let col = 0; col < cols; col++) axis[col] = -axis[col];
  }
}

/** The columns' means, and the cross products about them. A narrow table gives both in one pass. */
function* centredProducts(
  features: Features,
  byRows: boolean,
): Routine<{ means: Float64Array; products: Matrix }> {
  if (isNarrow(features)) {
    const noTarget = { values: new Float64Array(features.rows), centre: 0, scales: undefined };
    return yield* normalEquations(features, usualValues(features).usual, noTarget);
  }
  const { means } = momentsOf({ features });
  return { means, products: yield* new CentredTable(features, means).crossProducts(byRows) };
}

/**
 * The eigenvectors of the columns' cross products. A table with more columns than rows has the same
 * eigenvalues in its rows' cross products, which are fewer.
 */
export function* principalAxes(
  features: Features,
  countFor: (squares: Float64Array, total: number) => number,
): Routine<PrincipalAxes> {
  const isWide = features.cols > features.rows;
  const { means, products } = yield* centredProducts(features, isWide);
  const size = products.rows;
  const diagonal = new Float64Array(size).map((_, i) => products.get(i, i));
  if (!isWide) checkSquares(features, diagonal);
  const total = diagonal.reduce((sum, value) => sum + value);
  if (!Number.isFinite(total)) {
    throw new SepalError("invalid-input", "pca: the squares of X overflow. Scale it down.");
  }
  const { values, vectors } = yield* symmetricEigenSteps(products, (all) => countFor(all, total));
  // Rounding error in an eigenvalue is in proportion to the cells that its vector draws on.
  const noise = ROUNDING * Math.sqrt(features.data.length);
  const squares = values.slice(0, vectors.rows).map((value, k) => {
    const scale = isWide
      ? total
      : vectors.row(k).reduce((sum, x, i) => sum + x * x * diagonal[i], 0);
    return value > noise * scale ? value : 0;
  });
  const axes = isWide ? yield* new CentredTable(features, means).combine(vectors, true) : vectors;
  if (isWide) yield* orthonormalise(axes, squares);
  orient(axes);
  return { means, axes, squares, total };
}
