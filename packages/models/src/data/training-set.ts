import { SepalError, show } from "@sepal/linalg";
import { type Features, takeRows } from "./features.js";
import { type EncodedGroups, encodeGroups, type Groups } from "./groups.js";
import { type Input, toFeatures } from "./input.js";
import type { Label } from "./labels.js";
import { checkRowCount, gather } from "./rows.js";
import type { Task } from "./task.js";

export interface FitOptions {
  /**
   * How much each row counts.
   * @default 1 for every row
   */
  readonly sampleWeight?: ArrayLike<number>;
  /**
   * Each row's patient, customer or site. Inner folds and early stopping keep a group on one side.
   * @default none
   */
  readonly groups?: Groups;
}

export const FIT_OPTIONS = ["sampleWeight", "groups"] as const;

/** Training rows, without their target. */
export interface TrainingRows {
  readonly features: Features;
  /** Finite, not negative and not all 0. Absent where all rows count the same. */
  readonly weights?: Float64Array;
  readonly groups?: EncodedGroups;
}

/** What an estimator learns from. The task adds the target's fields, and only it reads them. */
export interface TrainingSet extends TrainingRows {
  readonly task: Task;
  /** Other rows, in the same encoding, for early stopping to use in place of a hold-out. */
  readonly validation?: this;
}

export function checkSomeWeight(weights: Float64Array): Float64Array {
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) return weights;
  throw new SepalError(
    "invalid-input",
    "Every training row has weight 0, so none can be learnt from.",
  );
}

export function toWeights(sampleWeight: ArrayLike<number>, rows: number): Float64Array {
  checkRowCount(sampleWeight, "sampleWeight", rows);
  const weights = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const weight = sampleWeight[row];
    if (!Number.isFinite(weight) || weight < 0) {
      throw new SepalError(
        "invalid-input",
        `sampleWeight has ${show(weight)} at row index ${row}. A weight is a finite number, 0 or more.`,
        { rows: [row], value: weight },
      );
    }
    weights[row] = weight;
  }
  return checkSomeWeight(weights);
}

export function toTrainingRows(X: Input, { sampleWeight, groups }: FitOptions): TrainingRows {
  const features = toFeatures(X);
  const { rows, cols } = features;
  if (rows === 0 || cols === 0) {
    throw new SepalError(
      "invalid-input",
      `X has ${rows} rows and ${cols} columns, so there is nothing to learn from.`,
    );
  }
  if (groups) checkRowCount(groups, "groups", rows);
  const weights = sampleWeight && toWeights(sampleWeight, rows);
  return { features, weights, groups: groups && encodeGroups(groups) };
}

/** Checks and converts a caller's data, once for however many fits follow. */
export function toTrainingSet(
  task: Task,
  X: Input,
  y: ArrayLike<Label>,
  options: FitOptions = {},
): TrainingSet {
  const rows = toTrainingRows(X, options);
  const encoded = task.encode(y);
  checkRowCount(y, "y", rows.features.rows);
  return { task, ...rows, ...encoded };
}

/** Some rows of a training set, in the encoding of all. */
export function rowsOf<Data extends TrainingSet>(data: Data, rows: Int32Array): Data {
  const { task, weights, groups } = data;
  return {
    task,
    features: takeRows(data.features, rows),
    weights: weights && gather(weights, rows),
    groups: groups && { names: groups.names, codes: gather(groups.codes, rows) },
    ...task.withTargets(data, gather(task.targetsOf(data), rows)),
  } as Data;
}

/** Some rows to train on. Classes that have no row among them are left out. */
export function subset<Data extends TrainingSet>(data: Data, rows: Int32Array): Data {
  const part = rowsOf(data, rows);
  if (part.weights) checkSomeWeight(part.weights);
  return Object.assign(part, data.task.narrow?.(part));
}
