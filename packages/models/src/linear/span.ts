// Least squares on any set of vectors, by Cholesky's factorisation of their cross products.
//
// Cross products are quick, but lose half the digits. So only vectors that stand well clear of the
// others are factorised. For each of the rest, the part that lies outside their span is computed
// from the vectors themselves. If it is rounding error, the vector is redundant. If not, such parts
// are a new set of vectors, treated in the same way. This is Gram-Schmidt, a block at a time.
import {
  add,
  type Cholesky,
  choleskySolveSteps,
  choleskySteps,
  dot,
  Matrix,
  matmul,
  selectRows,
  subtract,
} from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import { CentredTable, type TableProducts } from "./centred-table.js";

/** A vector stands clear if this share of its squared length lies outside the others' span. */
const CLEAR = 1e-8;
/** With no pivot below this share, a first solution has some 12 digits and needs no second pass. */
const WELL_CONDITIONED = 1e-3;
/** This share of a vector's length may be rounding, by us or by a file that holds 15 digits. */
const ROUNDING = 1e-13;

/** Some vectors of one length. Each method takes and gives a row for each question. */
export interface Vectors {
  /** Their sums, with these weights. */
  combine(weights: Matrix): Routine<Matrix>;
  /** Their dot products with other vectors. */
  dots(others: Matrix): Routine<Matrix>;
}

export interface Span {
  readonly vectors: Vectors;
  readonly factor: Cholesky;
  /** The span of what the factor leaves out, and the weights whose sums are its vectors. */
  readonly rest?: { readonly span: Span; readonly weights: Matrix };
  /** A row for each way to weigh the vectors so that they add up to nothing. */
  readonly redundancies: Matrix;
}

/** A table's rows, or its columns. */
export function vectorsOf(table: TableProducts, byRows: boolean): Vectors {
  return {
    combine: (weights) => table.combine(weights, byRows),
    dots: (others) => table.combine(others, !byRows),
  };
}

function* spanOfRows(matrix: Matrix, uncertainties: Float64Array): Routine<Span> {
  const table = new CentredTable(matrix, new Float64Array(matrix.cols));
  return yield* spanOf(vectorsOf(table, true), yield* table.crossProducts(true), uncertainties);
}

/** For each skipped vector, the weights whose sum is its part outside the span of those kept. */
function* weightsOfRest(vectors: Vectors, factor: Cholesky, count: number): Routine<Matrix> {
  let weights = new Matrix(factor.skipped.length, count);
  for (const [row, index] of factor.skipped.entries()) weights.data[row * count + index] = 1;
  // Twice, since once leaves what its own rounding adds.
  for (let pass = 0; pass < 2; pass++) {
    const overlaps = yield* vectors.dots(yield* vectors.combine(weights));
    weights = subtract(weights, yield* choleskySolveSteps(factor, overlaps));
  }
  return weights;
}

/**
 * `products` is the lower triangle of the vectors' dot products with each other, and `uncertainties`
 * are how far rounding may have moved each vector before it came here.
 */
export function* spanOf(
  vectors: Vectors,
  products: Matrix,
  uncertainties: Float64Array,
): Routine<Span> {
  const count = uncertainties.length;
  const lengths = uncertainties.map((_, i) => Math.sqrt(Math.max(0, products.get(i, i))));
  const noise = uncertainties.map((earlier, i) => earlier + ROUNDING * lengths[i]);
  const floors = noise.map((size, i) => Math.max(size ** 2, CLEAR * lengths[i] ** 2));
  const factor = yield* choleskySteps(products, floors);
  if (factor.skipped.length === 0) return { vectors, factor, redundancies: new Matrix(0, count) };

  const weights = yield* weightsOfRest(vectors, factor, count);
  const parts = yield* vectors.combine(weights);
  const partNoise = new Float64Array(parts.rows).map((_, row) =>
    dot(weights.row(row).map(Math.abs), noise),
  );
  const [real, lost]: number[][] = [[], []];
  for (let row = 0; row < parts.rows; row++) {
    const part = parts.row(row);
    // The margin makes sure that the next factor keeps a vector, so that this ends.
    (Math.sqrt(dot(part, part)) > 2 * partNoise[row] ? real : lost).push(row);
  }
  let redundancies = selectRows(weights, lost);
  let rest: Span["rest"];
  if (real.length > 0) {
    const restNoise = Float64Array.from(real, (row) => partNoise[row]);
    const span = yield* spanOfRows(selectRows(parts, real), restNoise);
    rest = { span, weights: selectRows(weights, real) };
    redundancies = stacked(redundancies, matmul(span.redundancies, rest.weights));
  }
  dropNoise(redundancies, lengths, noise);
  return { vectors, factor, rest, redundancies };
}

function stacked(top: Matrix, bottom: Matrix): Matrix {
  const both = new Matrix(top.rows + bottom.rows, top.cols);
  both.data.set(top.data);
  both.data.set(bottom.data, top.data.length);
  return both;
}

/** A tiny vector's weight can be large and still mean nothing. Left in, it would mislead the norm. */
function dropNoise({ cols, data }: Matrix, lengths: Float64Array, noise: Float64Array): void {
  for (let start = 0; start < data.length; start += cols) {
    const weights = data.subarray(start, start + cols);
    const floor = dot(weights.map(Math.abs), noise);
    for (let i = 0; i < cols; i++) if (Math.abs(weights[i]) * lengths[i] <= floor) weights[i] = 0;
  }
}

/** Weights for which the vectors' sum is nearest to a target, whose `dots` with them are known. */
function* someNearestWeights(
  { vectors, factor, rest }: Span,
  dots: Matrix,
  target: () => Matrix,
): Routine<Matrix> {
  const first = yield* choleskySolveSteps(factor, dots);
  if (factor.leastPivot > WELL_CONDITIONED && !rest) return first;
  const missed = subtract(target(), yield* vectors.combine(first));
  const weights = add(first, yield* choleskySolveSteps(factor, yield* vectors.dots(missed)));
  return rest ? add(weights, matmul(yield* weightsNear(rest.span, missed), rest.weights)) : weights;
}

function* weightsNear(span: Span, target: Matrix): Routine<Matrix> {
  return yield* someNearestWeights(span, yield* span.vectors.dots(target), () => target);
}

/** A number for each vector, less whatever lies along the redundancies. */
function* withoutRedundancies({ redundancies }: Span, values: Matrix): Routine<Matrix> {
  if (redundancies.rows === 0) return values;
  const span = yield* spanOfRows(redundancies, new Float64Array(redundancies.rows));
  return subtract(values, matmul(yield* weightsNear(span, values), redundancies));
}

/** The smallest weights for which the vectors' sum is nearest to a target, which is seldom asked for. */
export function* nearestWeights(span: Span, dots: Matrix, target: () => Matrix): Routine<Matrix> {
  return yield* withoutRedundancies(span, yield* someNearestWeights(span, dots, target));
}

function* shortestWithExactDots({ vectors, factor, rest }: Span, dots: Matrix): Routine<Matrix> {
  const stepFor = function* (wanted: Matrix): Routine<Matrix> {
    return yield* vectors.combine(yield* choleskySolveSteps(factor, wanted));
  };
  let shortest = yield* rest
    ? shortestWithExactDots(rest.span, matmul(dots, rest.weights, { transposeRight: true }))
    : stepFor(dots);
  const corrections = Number(factor.leastPivot <= WELL_CONDITIONED) + Number(rest !== undefined);
  for (let pass = 0; pass < corrections; pass++) {
    shortest = add(shortest, yield* stepFor(subtract(dots, yield* vectors.dots(shortest))));
  }
  return shortest;
}

/** The shortest vector whose dot products with the vectors are nearest to `dots`. */
export function* shortestWithDots(span: Span, dots: Matrix): Routine<Matrix> {
  return yield* shortestWithExactDots(span, yield* withoutRedundancies(span, dots));
}
