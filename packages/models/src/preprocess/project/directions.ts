// What `projections` learns, and how a row is placed along it.

/** Some columns, and what makes each a standard score. */
export interface Standardising {
  readonly cols: Int32Array;
  readonly centres: Float64Array;
  readonly scales: Float64Array;
}

/** A weighted sum of standard scores. `places` are positions among them. */
export interface Direction {
  readonly places: Int32Array;
  readonly weights: Float64Array;
}

export interface Directions extends Standardising {
  readonly directions: readonly Direction[];
}

/** No outlier counts for more standard deviations than this, so none decides a direction or a sum. */
const FARTHEST = 5;

/** Fills `scores` for the row that begins at `cells[start]`. A missing value counts as the mean. */
export function standardScores(
  { cols, centres, scales }: Standardising,
  cells: ArrayLike<number>,
  start: number,
  scores: Float64Array,
): Float64Array {
  for (let place = 0; place < cols.length; place++) {
    const score = (cells[start + cols[place]] - centres[place]) / scales[place] || 0;
    scores[place] = Math.max(-FARTHEST, Math.min(score, FARTHEST));
  }
  return scores;
}

export function along({ places, weights }: Direction, scores: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < places.length; i++) sum += weights[i] * scores[places[i]];
  return sum;
}
