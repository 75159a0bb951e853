// The class that a binary metric or a threshold is about.
import { type Matrix, SepalError, show, showList } from "@sepal/linalg";
import type { Label } from "../data/labels.js";

/** Sets of labels in which the last is positive beyond doubt. In 1 and 2, or in text, it is not. */
const CONVENTIONS: readonly (readonly Label[])[] = [
  [false, true],
  [0, 1],
  [-1, 1],
];

/**
 * The named label, or else true or 1 where that is safe. It is among `classes` unless they are a
 * single class, as a sample of negatives is. `remedy` ends the message that asks for a name.
 */
export function positiveLabel(
  owner: string,
  classes: readonly Label[],
  named: Label | null,
  remedy = "",
): Label {
  const positive =
    named ?? CONVENTIONS.find((pair) => classes.every((label) => pair.includes(label)))?.[1];
  if (positive === undefined) {
    throw new SepalError(
      "invalid-option",
      `${owner} cannot tell which of ${showList(classes)} is the positive class. Name it, as in { positive: ${show(classes.at(-1))} }${remedy}.`,
    );
  }
  if (classes.includes(positive)) return positive;
  if (classes.length === 1 && typeof classes[0] === typeof positive) return positive;
  throw new SepalError(
    "invalid-option",
    `${owner}: positive is ${show(positive)}, but the classes are ${showList(classes)}.`,
  );
}

/** The class `positive` where its probability reaches the threshold, else the likeliest other. */
export function decideAtThreshold(
  { rows, cols, data }: Matrix,
  positive: number,
  threshold: number,
): Int32Array {
  const codes = new Int32Array(rows);
  for (let row = 0, start = 0; row < rows; row++, start += cols) {
    let best = positive;
    if (data[start + positive] < threshold) {
      for (let col = 0; col < cols; col++) {
        if (col !== positive && (best === positive || data[start + col] > data[start + best]))
          best = col;
      }
    }
    codes[row] = best;
  }
  return codes;
}
