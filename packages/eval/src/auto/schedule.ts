// Which splits the automatic model uses, and for what.
import { SepalError } from "@sepal/linalg";
import type { TrainingSet, Warn } from "@sepal/models/contract";
import type { Split } from "../split/splitter.js";
import { foldsOf } from "../validate/splits.js";
import { BUDGETS } from "./budgets.js";
import type { AutoOptions } from "./options.js";
import { roundWork, shapeOf } from "./shape.js";

export interface Schedule {
  /** These choose the members and their numbers of rounds, so their scores lean optimistic. */
  readonly screening: readonly Split[];
  /** No such choice has seen these test rows, so they give the estimate. */
  readonly confirming: readonly Split[];
  /** The budget's, or none on a large table. */
  readonly extraFits: number;
}

const SCREENING_SHARE = 0.4;
/** A long table is dealt into this many folds, since a tenth of it is enough to test on. */
const LONG = { rows: 50_000, folds: 10 };

/** The most folds that can each have a row of the largest class, or a group. */
function mostFolds(data: TrainingSet): number {
  if (data.groups) return new Set(data.groups.codes).size;
  const { codes, count } = data.task.strataOf(data);
  const sizes = new Int32Array(count);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;
  return sizes.reduce((most, size) => Math.max(most, size));
}

export function scheduleFor(
  data: TrainingSet,
  { cv, effort, seed }: Required<AutoOptions>,
  warn: Warn,
): Schedule {
  const { rows } = data.features;
  const budget = BUDGETS[effort];
  const most = mostFolds(data);
  if (cv === null && most < 2) {
    throw new SepalError(
      "invalid-input",
      `Choosing a model needs ${data.groups ? "two groups" : "two rows of a kind"}, so that one can be held out. Add rows.`,
    );
  }
  const isLarge = cv === null && roundWork(shapeOf(data)) > budget.allFoldsWork;
  const folds = foldsOf(
    data,
    cv ?? Math.min(most, isLarge && rows > LONG.rows ? LONG.folds : budget.folds),
    warn,
    seed,
  );
  const splits: Split[] = [];
  for (const split of folds.splits) if (splits.push(split) === 2 && isLarge) break;
  const screened = Math.max(1, Math.round(SCREENING_SHARE * splits.length));
  return {
    screening: splits.slice(0, screened),
    confirming: splits.slice(screened),
    extraFits: isLarge ? 0 : budget.extraFits,
  };
}
