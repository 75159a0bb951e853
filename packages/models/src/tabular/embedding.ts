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

/** The first layer's inputs: each column's numbers, in the order of the columns. */
export function embedRows(embeddings: readonly Embedding[], { rows, data }: MatrixData): Matrix {
  const sizes = Int32Array.from(embeddings, sizeOf);
  const cols = sizes.length;
  const width = sizes.reduce((sum, size) => sum + size, 0);
  const embedded = new Matrix(rows, width);
  const out = embedded.data;
  for (let row = 0, cell = 0, to = 0; row < rows; row++) {
    // Most indicators repeat from row to row, as does all but one cell of the rows behind a reason.
    if (row > 0) out.copyWithin(to, to - width, to);
    for (let col = 0; col < cols; to += sizes[col++], cell++) {
      if (row > 0 && data[cell] === data[cell - cols]) continue;
      const { knots, points } = embeddings[col];
      const position = positionOf(knots, data[cell]);
      const below = Math.floor(position);
      const way = position - below;
      const size = sizes[col];
      for (let i = 0, at = below * size; i < size; i++, at++)
        out[to + i] = way > 0 ? points[at] + way * (points[at + size] - points[at]) : points[at];
    }
  }
  return embedded;
}
