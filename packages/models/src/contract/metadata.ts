import type { Notation } from "@sepal/linalg";
import type { InputColumn } from "../data/schema.js";

export interface TargetColumn extends InputColumn {
  /** How its cells were written, so that true answers are read in the same way. */
  readonly notation?: Notation;
}

/** What a saved model may know of its training table. No prediction depends on it. */
export interface Metadata {
  /** The column that it predicts. */
  readonly target?: TargetColumn;
  /** The lowest hashes of its training rows, by which `shareOfTrainingRows` knows them again. */
  readonly rowSketch?: Int32Array;
}
