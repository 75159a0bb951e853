// Which splits the automatic model uses, and for what.
import { SepalError } from "@sepal/linalg";
import type { TrainingSet, Warn } from "@sepal/models/contract";
import type { Split } from "../split/splitter.js";
import { foldsOf } from "../validate/splits.js";
import type { AutoOptions, Effort } from "./options.js";

export interface Schedule {
  /** These choose the members and their numbers of rounds, so their scores lean optimistic. */
  readonly screening: readonly Split[];
  /** No such choice has seen these test rows, so they give the estimate. */
  readonly confirming: readonly Split[];
  /** Whether members are fitted again on all rows, in place of averaging their folds' models. */
  readonly refits: boolean;
}

const FOLDS: Record<Effort, number> = { quick: 4, standard: 5, best: 8 };
const SCREENING_SHARE = 0.4;
/** Past this many cells, further folds would add time and no certainty. */
const LARGE_CELLS: Record<Effort, number> = {
  quick: 100_000,
  standard: 2_000_000,
  best: 10_000_000,
};
/** A large table is dealt into this many folds, of which one screens and one confirms. */
const LARGE_FOLDS = 10;

/** The most folds that can each have a row of the largest class, or a group. */
function mostFolds(data: TrainingSet): number {
  if (data.groups) return new Set(data.groups.codes).size;
  const { codes, count } = data.task.strataOf(data);
  const sizes = new Int32Array(count);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;
  return sizes.reduce((most, size) => Math.max(most, size));
}

function trainsOnEveryRow(splits: readonly Split[], rows: number): boolean {
  const isTrained = new Uint8Array(rows);
  for (const { train } of splits)
    for (let at = 0; at < train.length; at++) isTrained[train[at]] = 1;
  return !isTrained.includes(0);
}

export function scheduleFor(
  data: TrainingSet,
  { cv, effort, seed }: Required<AutoOptions>,
  warn: Warn,
): Schedule {
  const { rows, cols } = data.features;
  const most = mostFolds(data);
  if (cv === null && most < 2) {
    throw new SepalError(
      "invalid-input",
      `Choosing a model needs ${data.groups ? "two groups" : "two rows of a kind"}, so that one can be held out. Add rows.`,
    );
  }
  const isLarge = cv === null && rows * cols > LARGE_CELLS[effort];
  const folds = foldsOf(
    data,
    cv ?? Math.min(most, isLarge ? LARGE_FOLDS : FOLDS[effort]),
    warn,
    seed,
  );
  const splits: Split[] = [];
  for (const split of folds.splits) if (splits.push(split) === 2 && isLarge) break;
  const screened = Math.max(1, Math.floor(SCREENING_SHARE * splits.length));
  return {
    screening: splits.slice(0, screened),
    confirming: splits.slice(screened),
    refits: effort === "quick" || !trainsOnEveryRow(splits, rows),
  };
}
