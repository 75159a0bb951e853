// How a fitted network reads a row: each column goes through a piecewise-linear function.
import { Matrix, type MatrixData } from "@sepal/linalg";

export interface Embedding {
  /** Values of the column, in rising order. Beyond the first and last, the function is flat. */
  readonly knots: Float64Array;
  /** For each knot in turn, the numbers that it stands for. */
  readonly points: Float64Array;
}

export function sizeOf({ knots, points }: Embedding): number {
  return points.length / knots.length;
}

/** The index of the last knot that is not above a value, plus the share of the way to the next. */
export function positionOf(knots: Float64Array, value: number): number {
  const last = knots.length - 1;
  if (value <= knots[0]) return 0;
  if (value >= knots[last]) return last;
  // Counting has no branch to mispredict, and knots are few.
  let below = 0;
  for (let knot = 1; knot < last; knot++) below += Number(knots[knot] <= value);
  return below + (value - knots[below]) / (knots[below + 1] - knots[below]);
}

/** Writes a value's numbers from `to` on, and returns where they end. */
function embedValue(
  { knots, points }: Embedding,
  value: number,
  out: Float64Array,
  to: number,
): number {
  const size = (points.length / knots.length) | 0;
  const position = positionOf(knots, value);
  const below = Math.floor(position);
  const way = position - below;
  for (let at = below * size; at < (below + 1) * size; at++) {
    out[to++] = way > 0 ? points[at] + way * (points[at + size] - points[at]) : points[at];
  }
  return to;
}

/** The first layer's inputs: each column's numbers, in the order of the columns. */
export function embedRows(embeddings: readonly Embedding[], { rows, data }: MatrixData): Matrix {
  const embedded = new Matrix(
    rows,
    embeddings.reduce((sum, each) => sum + sizeOf(each), 0),
  );
  for (let cell = 0, to = 0; cell < data.length; cell++)
    to = embedValue(embeddings[cell % embeddings.length], data[cell], embedded.data, to);
  return embedded;
}
