import { checkTableSize } from "@sepal/linalg";
import type { Rule } from "@sepal/linalg/options";
import { describeColumn, type FeatureColumn, type Features } from "../../data/features.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { copyOf, type Part } from "../assemble.js";
import type { Folds } from "./cross-fit.js";

/** One way to turn an input column into output columns. `Learned` is what fitting found for it. */
export interface Encoder<Learned> {
  encode(features: Features, col: number, learned: Learned): Part;
  /** For one that learns from the target: each training row, as the other folds would encode it. */
  crossFit?(data: TrainingSet, col: number, learned: Learned, folds: Folds): Routine<Part>;
  saved(): Rule<Learned>;
}

/** A column of numbers that is made from another, and credited to it. */
export function derivedColumn({ name, origin = name }: FeatureColumn, what: string): FeatureColumn {
  return { name: `${name} (${what})`, kind: "number", origin };
}

/** Derived columns, and their zeros, row after row, which the caller is to fill. */
export function derivedPart(
  features: Features,
  col: number,
  names: readonly string[],
): [Part, Float64Array] {
  const columns = names.map((name) => derivedColumn(features.columns[col], name));
  const cols = columns.length;
  checkTableSize(features.rows, cols, `The encoding of ${describeColumn(features, col)}`);
  const data = new Float64Array(features.rows * cols);
  return [copyOf({ ...features, cols, data, columns, mayHaveMissing: false }), data];
}
