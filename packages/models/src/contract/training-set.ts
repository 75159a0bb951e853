import { SepalError, show, showList } from "@sepal/linalg";
import { type Features, takeRows } from "./features.js";
import { type Input, toFeatures } from "./input.js";
import { type EncodedLabels, encodeLabels, type Label } from "./labels.js";

/** What a classifier learns from. Every class has a row, though its weight may be 0. */
export interface TrainingSet extends EncodedLabels {
  readonly features: Features;
  /** Finite, not negative and not all 0. Absent where all rows count the same. */
  readonly weights?: Float64Array;
}

/** What a transformer learns from: labels are there only if the caller had some. */
export type TransformerSet = Pick<TrainingSet, "features"> & Partial<TrainingSet>;

/** "balanced", or a weight for each label as `String(label)` spells it. Others weigh 1. */
export type ClassWeight = "balanced" | Readonly<Record<string, number>>;

export function checkRowCount(values: ArrayLike<unknown>, name: string, rows: number): void {
  if (values?.length === rows) return;
  throw new SepalError(
    "shape-mismatch",
    `X has ${rows} rows, but ${name} has ${values?.length ?? "no"} values.`,
  );
}

function checkSomeWeight(weights: Float64Array): Float64Array {
  for (let row = 0; row < weights.length; row++) if (weights[row] > 0) return weights;
  throw new SepalError(
    "invalid-input",
    "Every training row has weight 0, so none can be learnt from.",
  );
}

export function toWeights(sampleWeight: ArrayLike<number>, rows: number): Float64Array {
  checkRowCount(sampleWeight, "sampleWeight", rows);
  const weights = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    const weight = sampleWeight[row];
    if (!Number.isFinite(weight) || weight < 0) {
      throw new SepalError(
        "invalid-input",
        `sampleWeight has ${show(weight)} at row index ${row}. A weight is a finite number, 0 or more.`,
      );
    }
    weights[row] = weight;
  }
  return checkSomeWeight(weights);
}

export function toTransformerSet(X: Input, sampleWeight?: ArrayLike<number>): TransformerSet {
  const features = toFeatures(X);
  if (features.rows === 0 || features.cols === 0) {
    throw new SepalError(
      "invalid-input",
      `X has ${features.rows} rows and ${features.cols} columns, so there is nothing to learn from.`,
    );
  }
  return { features, weights: sampleWeight && toWeights(sampleWeight, features.rows) };
}

/** Checks and converts a caller's data, once for however many fits follow. */
export function toTrainingSet(
  X: Input,
  y: ArrayLike<Label>,
  sampleWeight?: ArrayLike<number>,
): TrainingSet {
  const { features, weights } = toTransformerSet(X, sampleWeight);
  const { classes, labels } = encodeLabels(y);
  checkRowCount(labels, "y", features.rows);
  return { features, classes, labels, weights };
}

/** The total weight of each class. */
export function classTotals({
  classes,
  labels,
  weights,
}: Omit<TrainingSet, "features">): Float64Array {
  const totals = new Float64Array(classes.length);
  for (let row = 0; row < labels.length; row++) totals[labels[row]] += weights ? weights[row] : 1;
  return totals;
}

/** Some rows of a training set. Classes that have no row among them are left out. */
export function subset(data: TrainingSet, rows: Int32Array): TrainingSet {
  const features = takeRows(data.features, rows);
  const labels = new Int32Array(rows.length);
  const present = data.classes.map(() => false);
  for (let i = 0; i < rows.length; i++) {
    labels[i] = data.labels[rows[i]];
    present[labels[i]] = true;
  }
  let { classes, weights } = data;
  if (present.includes(false)) {
    classes = Object.freeze(classes.filter((_, code) => present[code]));
    let next = 0;
    const codes = present.map((isPresent) => (isPresent ? next++ : -1));
    for (let i = 0; i < rows.length; i++) labels[i] = codes[labels[i]];
  }
  if (data.weights) {
    weights = new Float64Array(rows.length);
    for (let i = 0; i < rows.length; i++) weights[i] = data.weights[rows[i]];
    checkSomeWeight(weights);
  }
  return { features, classes, labels, weights };
}

function classFactors(data: TrainingSet, classWeight: ClassWeight): ArrayLike<number> {
  if (classWeight === "balanced") {
    const totals = classTotals(data);
    const share = totals.reduce((sum, total) => sum + total) / totals.length;
    return totals.map((total) => (total > 0 ? share / total : 0));
  }
  const given = new Map(Object.entries(classWeight));
  const names = data.classes.map(String);
  const unknown = [...given.keys()].filter((name) => !names.includes(name));
  // A fold may lack a class, so a spare name is a mistake only if some class goes without a weight.
  if (unknown.length > 0 && names.some((name) => !given.has(name))) {
    throw new SepalError(
      "invalid-option",
      `classWeight names ${showList(unknown)}, but the classes are ${showList(data.classes)}.`,
    );
  }
  return names.map((name) => given.get(name) ?? 1);
}

export function withClassWeight(data: TrainingSet, classWeight: ClassWeight): TrainingSet {
  const factors = classFactors(data, classWeight);
  const { labels } = data;
  const weights = data.weights?.slice() ?? new Float64Array(labels.length).fill(1);
  for (let row = 0; row < labels.length; row++) weights[row] *= factors[labels[row]];
  return { ...data, weights: checkSomeWeight(weights) };
}

export function requireTwoClasses({ classes }: EncodedLabels, kind: string): void {
  if (classes.length >= 2) return;
  throw new SepalError(
    "invalid-input",
    `${kind} needs at least two classes, but only ${show(classes[0])} is present.`,
  );
}
