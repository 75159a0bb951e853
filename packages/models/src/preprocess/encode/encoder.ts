import type { Rule } from "@sepal/linalg/options";
import type { FeatureColumn, Features } from "../../data/features.js";
import type { TrainingSet } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import type { Part } from "../assemble.js";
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
