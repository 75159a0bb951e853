import { SepalError, show } from "@sepal/linalg";
import type { TrainingSet, Warn } from "@sepal/models/contract";
import { pick } from "@sepal/models/internal";
import { groupKFold } from "../split/k-fold.js";
import type { Split, Splitter } from "../split/splitter.js";
import { stratifiedGroupKFold } from "../split/stratified-group-k-fold.js";
import { evaluationOf } from "../tasks/tasks.js";

/** A splitter, or a number of folds: by group where there are groups, and else stratified by class. */
export type CrossValidator = Splitter | number;

/** Splits that are made as they are needed. */
export interface Folds {
  readonly count: number;
  readonly splits: Iterable<Split>;
}

export const DEFAULT_FOLDS = 5;

/** Checks `cv`, and returns how many splits it makes. */
export function countSplits(owner: string, cv: CrossValidator): number {
  const isFoldCount = typeof cv === "number" && Number.isInteger(cv) && cv >= 2;
  if (isFoldCount) return cv;
  const { split, nSplits = 0 } = (cv ?? {}) as Partial<Splitter>;
  if (typeof split === "function" && Number.isInteger(nSplits) && nSplits >= 1) return nSplits;
  throw new SepalError(
    "invalid-option",
    `${owner}: cv must be a number of folds of at least 2, or a splitter such as stratifiedKFold(), not ${show(cv)}.`,
    { option: "cv", value: cv },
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

function* checkedSplits(
  { task, groups, ...data }: TrainingSet,
  splitter: Splitter,
): Generator<Split> {
  const y = task.decode(data, task.targetsOf(data));
  let count = 0;
  for (const { train, test } of splitter.split(y, {
    groups: groups && pick(groups.names, groups.codes),
  })) {
    if (++count > splitter.nSplits) break;
    yield {
      train: checkedRows(train, y.length, "training"),
      test: checkedRows(test, y.length, "test"),
    };
  }
  if (count === splitter.nSplits) return;
  throw new SepalError(
    "invalid-input",
    `The splitter's nSplits is ${splitter.nSplits}, but it gave ${count > splitter.nSplits ? "more" : count}.`,
  );
}

/** So many folds. With a seed they are shuffled, and grouped ones are then stratified too. */
function foldSplitter(data: TrainingSet, nSplits: number, seed?: number): Splitter {
  if (!data.groups)
    return evaluationOf(data.task).splitter({ nSplits, shuffle: seed !== undefined, seed });
  if (seed === undefined) return groupKFold({ nSplits });
  const dealer = stratifiedGroupKFold({ nSplits, seed });
  return {
    ...dealer,
    split: (_, options) => dealer.split(data.task.strataOf(data).codes, options),
  };
}

export function foldsOf(data: TrainingSet, cv: CrossValidator, warn: Warn, seed?: number): Folds {
  const splitter = typeof cv === "number" ? foldSplitter(data, cv, seed) : cv;
  if (data.groups && splitter.usesGroups === false) {
    warn(
      "The splitter ignores groups, so a group can be on both sides of a split. Use groupKFold.",
    );
  }
  return { count: splitter.nSplits, splits: checkedSplits(data, splitter) };
}
