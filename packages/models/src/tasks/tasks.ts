import { limits } from "@sepal/linalg";
import { countLabelCodes } from "#passes";
import type { Estimator } from "../contract/estimator.js";
import { encodeLabels, type Label } from "../data/labels.js";
import { checkIsArray } from "../data/rows.js";
import type { Task, TaskName } from "../data/task.js";
import { areMeasurements, classification, FEW_CLASSES } from "./classification.js";
import type { Classifier } from "./classifier.js";
import { regression } from "./regression.js";
import type { Regressor } from "./regressor.js";

export const TASKS: Readonly<Record<TaskName, Task>> = { classification, regression };

/** An estimator of the same task as `Inner`, whose models add `Details`. */
export type SameTask<Inner, Details> = [Inner] extends [Classifier]
  ? Classifier<Details>
  : [Inner] extends [Regressor]
    ? Regressor<Details>
    : Estimator<Details>;

/** What an estimator's models add to an ordinary model. */
export type DetailsOf<Made> = [Made] extends [Classifier<infer Details>]
  ? Details
  : [Made] extends [Regressor<infer Details>]
    ? Details
    : unknown;

/** Where no estimator says what a target is: numbers that a classifier would refuse are values. */
export function inferTask(y: ArrayLike<Label>): Task {
  checkIsArray(y, "y");
  if (typeof y[0] !== "number" || countLabelCodes(y) > 0) return classification;
  const distinct = new Set<Label>();
  for (let row = 0; row < y.length; row++) {
    if (!Number.isInteger(y[row]) || distinct.add(y[row]).size > limits.classes) return regression;
  }
  return distinct.size > FEW_CLASSES && areMeasurements(encodeLabels(y))
    ? regression
    : classification;
}
