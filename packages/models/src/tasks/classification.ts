import { limits, Matrix, SepalError, show, showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Warn } from "../contract/definition.js";
import {
  compareLabels,
  type EncodedLabels,
  encodeLabels,
  type Label,
  USE_REGRESSION,
} from "../data/labels.js";
import { pick } from "../data/rows.js";
import type { Predictions, Task } from "../data/task.js";
import { weighByClass } from "./class-weight.js";

/** What a classifier remembers of its target. */
export type Classes = Pick<EncodedLabels, "classes">;

/** So few distinct whole numbers may always be classes. */
export const FEW_CLASSES = 20;
/** Measurements seldom repeat, so most of their values have fewer rows than this. */
const FEW_ROWS = 5;

/** Whether whole numbers are measurements, such as prices. Codes count up from 0 or 1, or repeat. */
export function areMeasurements({ classes, labels }: EncodedLabels): boolean {
  const [first] = classes;
  if (typeof first !== "number" || classes.length <= FEW_CLASSES) return false;
  if ((first === 0 || first === 1) && classes.at(-1) === first + classes.length - 1) return false;
  const sizes = new Int32Array(classes.length);
  for (let row = 0; row < labels.length; row++) sizes[labels[row]]++;
  return sizes.filter((size) => size < FEW_ROWS).length > classes.length / 2;
}

function encode(y: ArrayLike<Label>): EncodedLabels {
  const encoded = encodeLabels(y);
  if (!areMeasurements(encoded)) return encoded;
  throw new SepalError(
    "invalid-input",
    `y has ${encoded.classes.length} different numbers in ${y.length} rows, so it looks continuous, and a classifier needs classes. ${USE_REGRESSION}`,
  );
}

function narrow({ classes, labels }: EncodedLabels): EncodedLabels {
  const present = classes.map(() => false);
  for (let row = 0; row < labels.length; row++) present[labels[row]] = true;
  if (!present.includes(false)) return { classes, labels };
  let next = 0;
  const codes = present.map((isPresent) => (isPresent ? next++ : -1));
  for (let row = 0; row < labels.length; row++) labels[row] = codes[labels[row]];
  return { classes: Object.freeze(classes.filter((_, code) => present[code])), labels };
}

function areClasses(labels: readonly Label[]): boolean {
  return labels.every(
    (label, code) =>
      code < limits.classes &&
      typeof label === typeof labels[0] &&
      (typeof label !== "number" || Number.isInteger(label)) &&
      (code === 0 || compareLabels(labels[code - 1], label) < 0),
  );
}

/** Each row's most probable class, and the first of them on a tie. */
export function mostProbable({ rows, cols, data }: Matrix): Int32Array {
  const codes = new Int32Array(rows);
  for (let row = 0, start = 0; row < rows; row++, start += cols) {
    let best = 0;
    // Arithmetic, where a branch would be mispredicted on every other row.
    for (let col = 1; col < cols; col++) {
      best += (col - best) * Number(data[start + col] > data[start + best]);
    }
    codes[row] = best;
  }
  return codes;
}

/** A class that the model never saw gets probability 0. */
function align(own: Predictions, seen: Classes, all: Classes, warn: Warn): Predictions {
  if (seen.classes.length === all.classes.length) return own;
  const absent = all.classes.filter((label) => !seen.classes.includes(label));
  warn(`No training row is of class ${showList(absent)}, so it cannot be predicted.`);
  const codes = seen.classes.map((label) => all.classes.indexOf(label));
  const outputs = new Matrix(own.outputs.rows, all.classes.length);
  for (let row = 0, cell = 0; row < outputs.rows; row++) {
    for (const code of codes) outputs.data[row * outputs.cols + code] = own.outputs.data[cell++];
  }
  return { outputs, predicted: own.predicted.map((code) => codes[code]) };
}

/** The task of predicting a class. A model's outputs are the classes' probabilities. */
export const classification: Task<EncodedLabels, Classes> = {
  name: "classification",
  encode,
  targetsOf: ({ labels }) => labels,
  withTargets: ({ classes }, labels: Int32Array) => ({ classes, labels }),
  narrow,
  strataOf: ({ classes, labels }) => ({ codes: labels, count: classes.length }),
  weigh: weighByClass,
  describe: ({ classes }) => ({ classes }),
  savedRules: () => ({
    classes: rules.refined(
      rules.listOf(rules.label(), 1),
      `distinct labels of one type, in order, and at most ${limits.classes}`,
      areClasses,
    ),
  }),
  outputScale: "probability",
  outputWidth: ({ classes }) => classes.length,
  decide: mostProbable,
  decode: ({ classes }, codes) => pick(classes, codes),
  align,
};

export function requireTwoClasses({ classes }: Classes, kind: string): void {
  if (classes.length >= 2) return;
  throw new SepalError(
    "invalid-input",
    `${kind} needs at least two classes, but only ${show(classes[0])} is present.`,
  );
}
