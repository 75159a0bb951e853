// The classes of a user's label, and which of them to look for.

import { SepalError, show } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import { classSizes } from "../../tasks/classification/labels.js";
import { findPositive } from "../../tasks/classification/positive.js";
import { count } from "../../terminal/output.js";

/** One row to test on, one to choose by and one to learn from, with one to spare. */
const MIN_CLASS_ROWS = 4;
/** A class of fewer rows is too small to be the subject of a report, unless the user names it. */
const ENOUGH_ROWS = 10;

/** The class to find and, of two, the other. Of many, it is the rarest that has enough rows. */
export function classesToFind(
  y: readonly Label[],
  target: string,
  named?: string,
): { positive: Label; negative: Label | null } {
  const classes = [...classSizes(y)].sort(
    ([a, aRows], [b, bRows]) => aRows - bRows || (a < b ? 1 : -1),
  );
  const labels = classes.map(([label]) => label);
  const [enough = labels[labels.length - 1]] =
    classes.find(([, rows]) => rows >= ENOUGH_ROWS) ?? [];
  const isTwo = classes.length === 2;
  const positive = isTwo || named !== undefined ? findPositive(labels, target, named) : enough;
  return { positive, negative: isTwo ? labels[1 - labels.indexOf(positive)] : null };
}

export function checkClassSize(y: readonly Label[], target: string, label: Label): void {
  const rows = y.filter((other) => other === label).length;
  if (rows >= MIN_CLASS_ROWS) return;
  throw new SepalError(
    "invalid-input",
    `${show(target)} is ${show(label)} in only ${count(rows, "row")}. It takes at least ${MIN_CLASS_ROWS} of each class to learn from some and test on others.`,
  );
}
