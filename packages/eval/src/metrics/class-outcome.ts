import { Matrix, SepalError, show, showList } from "@sepal/linalg";
import { checkOptionNames } from "@sepal/linalg/options";
import type { Label } from "@sepal/models";
import {
  checkIsArray,
  compareLabels,
  type EncodedLabels,
  encodeLabels,
  positiveLabel,
  TASKS,
} from "@sepal/models/internal";
import { checkOnePerLabel } from "../split/splitter.js";
import type { Outcome } from "./outcome.js";
import { checkNotEmpty, weightsFor } from "./outcome.js";

/** Labels are indices into `classes`, and the outputs are a probability for each class. */
export interface ClassOutcome extends Outcome {
  readonly classes: readonly Label[];
  readonly truth: Int32Array;
  readonly predicted: Int32Array;
  /** The positive class, where the input already settled it. */
  readonly positive?: number;
}

/** A score for each row, higher for the positive class, or a row of probabilities for each row. */
export type Scores = ArrayLike<number> | Matrix | readonly ArrayLike<number>[];

export interface ScoreOptions {
  /**
   * How much each row counts.
   * @default 1 for every row
   */
  readonly sampleWeight?: ArrayLike<number>;
  /**
   * All the classes, in the order of the probabilities' columns.
   * @default those seen, sorted
   */
  readonly classes?: readonly Label[];
}

const NO_PROBABILITIES = new Matrix(0, 0);
const NO_DECISIONS = new Int32Array(0);

function encodeTruth(
  yTrue: ArrayLike<Label>,
  options: ScoreOptions,
): EncodedLabels & Pick<ClassOutcome, "weights"> {
  checkOptionNames("A metric", options, ["sampleWeight", "classes"]);
  const { classes, labels } = encodeLabels(yTrue, "yTrue");
  checkNotEmpty(labels);
  if (
    options.classes &&
    encodeLabels(options.classes, "classes").classes.length < options.classes.length
  ) {
    throw new SepalError("invalid-option", `classes has a label twice: ${show(options.classes)}.`);
  }
  return { classes, labels, weights: weightsFor(labels, options.sampleWeight) };
}

/** Renumbers labels, in place, as indices into a wider list of classes. */
function recode({ classes, labels }: EncodedLabels, all: readonly Label[]): Int32Array {
  const codes = classes.map((label) => all.indexOf(label));
  if (codes.includes(-1)) {
    throw new SepalError(
      "invalid-input",
      `The label ${show(classes[codes.indexOf(-1)])} is not among the classes, which are ${showList(all)}.`,
    );
  }
  if (codes.every((code, index) => code === index)) return labels;
  for (let row = 0; row < labels.length; row++) labels[row] = codes[labels[row]];
  return labels;
}

/** Checks true and predicted labels. The classes are those of both, sorted. */
export function outcomeOfLabels(
  yTrue: ArrayLike<Label>,
  yPred: ArrayLike<Label>,
  options: ScoreOptions = {},
): ClassOutcome {
  const truth = encodeTruth(yTrue, options);
  const predicted = encodeLabels(yPred, "yPred");
  checkOnePerLabel(yPred, "yPred", yTrue.length);
  if (typeof yTrue[0] !== typeof yPred[0]) {
    throw new SepalError(
      "invalid-input",
      `yTrue has ${show(yTrue[0])} and yPred has ${show(yPred[0])}, a mix of ${typeof yTrue[0]} and ${typeof yPred[0]} labels. Use one type for both.`,
    );
  }
  const classes =
    options.classes ?? [...new Set([...truth.classes, ...predicted.classes])].sort(compareLabels);
  return {
    task: TASKS.classification,
    classes,
    truth: recode(truth, classes),
    predicted: recode(predicted, classes),
    outputs: NO_PROBABILITIES,
    weights: truth.weights,
  };
}

function refuseScore(score: unknown, row: number): never {
  throw new SepalError(
    "invalid-input",
    `The scores have ${show(score)} at row index ${row}. A score is a finite number, such as predictProba gives.`,
  );
}

/** One score for each row, as a second column beside its complement. */
function twoColumns(scores: ArrayLike<number>): Matrix {
  const matrix = new Matrix(scores.length, 2);
  const { data } = matrix;
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
    if (!Number.isFinite(score)) refuseScore(score, row);
    data[2 * row] = 1 - score;
    data[2 * row + 1] = score;
  }
  return matrix;
}

function checkedColumns(matrix: Matrix, classes: readonly Label[]): Matrix {
  const { cols, data } = matrix;
  if (cols !== classes.length) {
    throw new SepalError(
      "shape-mismatch",
      `The probabilities have ${cols} columns, but the classes are ${showList(classes)}. Pass the model's as { classes }.`,
    );
  }
  for (let cell = 0; cell < data.length; cell++) {
    if (!Number.isFinite(data[cell])) refuseScore(data[cell], Math.floor(cell / cols));
  }
  // A view of its own, since what is cached about a matrix must not outlive the caller's numbers.
  return new Matrix(matrix.rows, cols, data);
}

/** Checks true labels and scores. With one score for each row, all but `positive` are one class. */
export function outcomeOfScores(
  owner: string,
  positive: Label | null,
  yTrue: ArrayLike<Label>,
  scores: Scores,
  options: ScoreOptions = {},
): ClassOutcome {
  const encoded = encodeTruth(yTrue, options);
  const classes = options.classes ?? encoded.classes;
  const common = {
    task: TASKS.classification,
    truth: recode(encoded, classes),
    predicted: NO_DECISIONS,
    weights: encoded.weights,
  };
  if (!(scores instanceof Matrix)) checkIsArray(scores, "The scores");
  const length = scores instanceof Matrix ? scores.rows : scores.length;
  checkOnePerLabel({ length }, "the array of scores", yTrue.length);
  if (scores instanceof Matrix || (typeof scores[0] === "object" && scores[0] !== null)) {
    const matrix = scores instanceof Matrix ? scores : Matrix.from(scores as ArrayLike<number>[]);
    return { ...common, classes, outputs: checkedColumns(matrix, classes) };
  }
  const label = positiveLabel(owner, classes, positive);
  const code = classes.indexOf(label);
  const { truth } = common;
  for (let row = 0; row < length; row++) truth[row] = Number(truth[row] === code);
  const outputs = twoColumns(scores as ArrayLike<number>);
  return { ...common, classes: [`not ${label}`, label], outputs, positive: 1 };
}

/** The index of the positive class, or -1 if only another class was seen. */
export function positiveCode(
  owner: string,
  { classes, positive }: ClassOutcome,
  named: Label | null,
  remedy?: string,
): number {
  return positive ?? classes.indexOf(positiveLabel(owner, classes, named, remedy));
}
