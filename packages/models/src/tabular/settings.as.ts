/** The shape of a network's input, and the addresses of what does not change with the batch. */
@unmanaged
class Settings {
  /** How many columns have a curve, and how many are indicators. */
  curves: i32;
  indicators: i32;
  /** The numbers that a curve gives: 4 at most, since they fill one vector. */
  embeddingSize: i32;
  /** The length of a row of embedded numbers, and of a row of the first layer's sums. */
  width: i32;
  units: i32;
  /** For each curve and one more, the index of its first knot. */
  firstKnots: usize;
  /** For each knot, a vector: the curve before any learning, as learnt, and the latter's gradient. */
  startPoints: usize;
  points: usize;
  pointErrors: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
export const settings = changetype<Settings>(SETTINGS);
