import { SepalError, show } from "@sepal/linalg";
import type { Input, Label } from "@sepal/models";
import { checkRowCount, type TrainingSet, toTrainingSet, type Warn } from "@sepal/models/contract";
import { encodeGroups } from "../split/groups.js";
import { groupKFold, stratifiedKFold } from "../split/k-fold.js";
import { type Groups, gather, pick, type Split, type Splitter } from "../split/splitter.js";

/** A splitter, or a number of folds: stratified ones, or by group where there are groups. */
export type CrossValidator = Splitter | number;

export interface RowOptions {
  /**
   * How much each row counts, in fitting and in scoring.
   * @default 1 for every row
   */
  readonly sampleWeight?: ArrayLike<number>;
  /**
   * Each row's group, for splitters such as `groupKFold`. Groups follow rows into inner folds.
   * @default none
   */
  readonly groups?: Groups;
}

export const ROW_OPTIONS = ["sampleWeight", "groups"] as const;

/** The data of one call, checked once. Every fold, however deeply nested, is row indices into it. */
export interface Study {
  readonly data: TrainingSet;
  readonly groups?: Groups;
  /** Fits so far, and in all. Together they are the progress. */
  readonly fits: { done: number; readonly total: number };
}

export const DEFAULT_FOLDS = 5;

export function openStudy(
  X: Input,
  y: ArrayLike<Label>,
  { sampleWeight, groups }: RowOptions,
  totalFits: number,
): Study {
  const data = toTrainingSet(X, y, sampleWeight);
  if (groups) {
    checkRowCount(groups, "groups", data.labels.length);
    encodeGroups(groups);
  }
  return { data, groups, fits: { done: 0, total: totalFits } };
}

/** Checks `cv`, and returns how many splits it makes. */
export function countSplits(owner: string, cv: CrossValidator): number {
  const isFoldCount = typeof cv === "number" && Number.isInteger(cv) && cv >= 2;
  if (isFoldCount) return cv;
  const { split, nSplits = 0 } = (cv ?? {}) as Partial<Splitter>;
  if (typeof split === "function" && Number.isInteger(nSplits) && nSplits >= 1) return nSplits;
  throw new SepalError(
    "invalid-option",
    `${owner}: cv must be a number of folds of at least 2, or a splitter such as stratifiedKFold(), not ${show(cv)}.`,
  );
}

/** A splitter may be the user's own, so what it yields is checked. */
function checkedRows(indices: ArrayLike<number>, count: number, side: string): Int32Array {
  if (!indices?.length) {
    throw new SepalError("invalid-input", `The splitter gave a split with no ${side} rows.`);
  }
  for (let i = 0; i < indices.length; i++) {
    if (indices[i] >>> 0 === indices[i] && indices[i] < count) continue;
    throw new SepalError(
      "invalid-input",
      `The splitter gave the ${side} row index ${show(indices[i])}, but there are ${count} rows.`,
    );
  }
  return new Int32Array(indices);
}

/** Splits some rows of the study, or all of them. The splits index the whole study. */
export function* splitRows(
  { data, groups }: Study,
  cv: CrossValidator,
  rows: Int32Array | undefined,
  warn: Warn,
): Generator<Split> {
  const byCount = groups ? groupKFold : stratifiedKFold;
  const splitter = typeof cv === "number" ? byCount({ nSplits: cv }) : cv;
  if (groups && splitter.usesGroups === false) {
    warn(
      "The splitter ignores groups, so a group can be on both sides of a split. Use groupKFold.",
    );
  }
  const y = pick(data.classes, rows ? gather(data.labels, rows) : data.labels);
  let count = 0;
  for (const split of splitter.split(y, { groups: groups && rows ? pick(groups, rows) : groups })) {
    if (++count > splitter.nSplits) break;
    const train = checkedRows(split.train, y.length, "training");
    const test = checkedRows(split.test, y.length, "test");
    if (rows) {
      for (let i = 0; i < train.length; i++) train[i] = rows[train[i]];
      for (let i = 0; i < test.length; i++) test[i] = rows[test[i]];
    }
    yield { train, test };
  }
  if (count === splitter.nSplits) return;
  throw new SepalError(
    "invalid-input",
    `The splitter's nSplits is ${splitter.nSplits}, but it gave ${count > splitter.nSplits ? "more" : count}.`,
  );
}
