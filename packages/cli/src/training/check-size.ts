// Categories widen a table. One that would pass a limit is refused before any fit.
import { type Problem, subsetOf } from "@sepal/eval";
import { checkLimit, limits, message } from "@sepal/linalg";
import {
  acceptedBy,
  applySteps,
  evenSample,
  fitSteps,
  runSync,
  TASKS,
  takeRows,
  toTrainingSet,
} from "@sepal/models/internal";
import type { ChosenModel } from "./choose-model.js";

/** They show every common category. More rows could only add columns. */
const SAMPLE_ROWS = 5000;
/** What a column gives by default, at most: indicators, target means and scores of its words. */
const MOST_WIDENING = 100;
/** Eight bytes in base 64. */
const SAVED_CELL_CHARACTERS = 32 / 3;

function preparedWidth(problem: Problem, parts: Required<ChosenModel>["parts"]): number {
  const { task, X, y } = subsetOf(problem, evenSample(problem.y.length, SAMPLE_ROWS));
  const sample = toTrainingSet(TASKS[task], X, y);
  const consumer = acceptedBy([parts.final]);
  const steps = runSync(fitSteps(parts.steps, { ...sample, consumer }, () => {}));
  return applySteps(steps, takeRows(sample.features, new Int32Array(0))).cols;
}

/** `rows` are those of the largest fit. */
export function checkSize(
  problem: Problem,
  { name, parts }: ChosenModel,
  rows: number,
  isSaved: boolean,
): void {
  const savesRows = isSaved && name === "kNeighbors";
  const mostCells = savesRows ? limits.savedCharacters / SAVED_CELL_CHARACTERS : limits.cells;
  if (!parts || rows * problem.X.columns.length * MOST_WIDENING <= mostCells) return;
  const cols = preparedWidth(problem, parts);
  const narrower =
    cols > problem.X.columns.length
      ? message`Keep fewer categories of each column with ${{ option: "maxCategories" }}=N, leave`
      : "Leave";
  const remedy = message`${narrower} columns out with ${{ option: "drop" }}, or use ${{ option: "model" }} gradientBoosting.`;
  const subject = `Prepared for ${name}, as ${cols} columns, the table`;
  checkLimit("cells", rows * cols, subject, remedy);
  if (!savesRows) return;
  const characters = Math.floor(rows * cols * SAVED_CELL_CHARACTERS);
  checkLimit("savedCharacters", characters, `A saved ${name} holds every row, so its text`, remedy);
}
