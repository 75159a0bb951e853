import type { InputColumn } from "../data/schema.js";

/** What a saved model may know of its training table. No prediction depends on it. */
export interface Metadata {
  /** The column that it predicts. */
  readonly target?: InputColumn;
  /** The lowest hashes of its training rows, by which `shareOfTrainingRows` knows them again. */
  readonly rowSketch?: Int32Array;
}
