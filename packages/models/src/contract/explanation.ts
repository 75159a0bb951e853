import { Matrix } from "@sepal/linalg";
import type { InputColumn } from "../data/schema.js";
import type { Contributions } from "./definition.js";

/** Why a model said what it did. A row of `contributions[i]` plus `base[i]` is its output `i`. */
export interface Explanation {
  /**
   * What a classifier's output is: the probability; its log-odds, for two classes; or, for more, a
   * logit whose softmax is the probability. A regressor's is the value, or its logarithm.
   */
  readonly scale: Contributions["scale"] | "log-odds";
  /** The input columns or, after a step that mixes columns, such as `pca`, that step's outputs. */
  readonly features: readonly string[];
  readonly base: readonly number[];
  /** A matrix of rows by features for each class. A regressor has one. */
  readonly contributions: readonly Matrix[];
}

/** Adds up the columns that have the same target. */
function sumColumns({ rows, cols, data }: Matrix, targets: number[], width: number): Matrix {
  const sums = new Matrix(rows, width);
  for (let row = 0; row < rows; row++) {
    for (let col = 0; col < cols; col++)
      sums.data[row * width + targets[col]] += data[row * cols + col];
  }
  return sums;
}

/** Credits each contribution to the user's column that it came from. */
export function toExplanation(
  { scale, base, values, columns }: Required<Contributions>,
  inputs: readonly InputColumn[],
): Explanation {
  const origins = columns.map(({ name, origin }) => origin ?? name);
  const inputNames = new Set(inputs.map(({ name }) => name));
  const features = [
    ...(origins.every((name) => inputNames.has(name)) ? inputNames : new Set(origins)),
  ];
  const positions = new Map(features.map((name, index) => [name, index]));
  const targets = origins.map((name) => positions.get(name) as number);
  const contributions = values.map((matrix) => sumColumns(matrix, targets, features.length));
  if (scale !== "logit" || values.length !== 2) {
    return { scale, features, base: Array.from(base), contributions };
  }
  const [first, second] = contributions.map(({ data }) => data);
  for (let cell = 0; cell < first.length; cell++) {
    second[cell] -= first[cell];
    first[cell] = -second[cell];
  }
  return {
    scale: "log-odds",
    features,
    base: [base[0] - base[1], base[1] - base[0]],
    contributions,
  };
}
