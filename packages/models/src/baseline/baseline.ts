import { Matrix, SepalError, show, showList } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Features } from "../data/features.js";
import type { Label } from "../data/labels.js";
import { hashRow } from "../statistics/hash.js";
import { constantContributions } from "../tasks/attribution.js";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classTotals, classWeightRule } from "../tasks/class-weight.js";
import { defineClassifier, type LearnedClassifier } from "../tasks/classifier.js";

export interface BaselineOptions extends ClassWeightOption {
  /**
   * "majority" predicts the most frequent class, with the classes' shares as probabilities.
   * "stratified" draws a class for each row by those shares. "constant" predicts `constant`.
   * @default "majority"
   */
  readonly strategy?: "majority" | "stratified" | "constant";
  /**
   * The label that the strategy "constant" predicts.
   * @default null
   */
  readonly constant?: Label | null;
  /**
   * Seeds the strategy "stratified".
   * @default 0
   */
  readonly seed?: number;
}

export interface BaselineDetails {
  /** The share of each class in the training weight. */
  readonly priors: number[];
}

/** A number in [0, 1) that a row's values decide, so that it is the same in any batch or thread. */
export function drawFor(features: Features, row: number, seed: number): number {
  return (hashRow(features, row, seed) >>> 0) / 2 ** 32;
}

export function classAt(priors: Float64Array, draw: number): number {
  let chosen = 0;
  for (let code = 0, below = 0; code < priors.length && below <= draw; below += priors[code++]) {
    if (priors[code] > 0) chosen = code;
  }
  return chosen;
}

/** Every row's probabilities, unless its class is drawn. */
export function sharedProbabilities({
  state: { priors },
  options: { constant },
  classes,
}: Pick<
  LearnedClassifier<BaselineOptions, { priors: Float64Array }>,
  "state" | "options" | "classes"
>): Float64Array {
  return priors.map((prior, code) =>
    constant === null ? prior : Number(classes[code] === constant),
  );
}

/** Learns nothing from the columns: the score that a real model has to beat. */
export const baseline = defineClassifier<
  BaselineOptions,
  { priors: Float64Array },
  BaselineDetails
>({
  kind: "baseline",
  options: {
    strategy: [rules.oneOf("majority", "stratified", "constant"), "majority"],
    constant: [rules.orNull(rules.label()), null],
    seed: [rules.seed(), 0],
    classWeight: [classWeightRule(), null],
  },
  check({ strategy, constant }) {
    if ((strategy === "constant") === (constant !== null)) return;
    throw new SepalError(
      "invalid-option",
      `baseline: strategy "constant" and the option constant go together, but they are ${show(strategy)} and ${show(constant)}.`,
    );
  },
  accepts: { gaps: true, text: true, weights: true },

  fit(data, { constant }) {
    if (constant !== null && !data.classes.includes(constant)) {
      throw new SepalError(
        "invalid-option",
        `baseline: constant is ${show(constant)}, but the classes are ${showList(data.classes)}.`,
      );
    }
    const totals = classTotals(data);
    const total = totals.reduce((sum, weight) => sum + weight);
    return { priors: totals.map((weight) => weight / total) };
  },

  predictProba(model, features) {
    const { priors } = model.state;
    const { strategy, seed } = model.options;
    const probabilities = new Matrix(features.rows, priors.length);
    const { rows, cols, data } = probabilities;
    const shared = sharedProbabilities(model);
    for (let row = 0; row < rows; row++) {
      if (strategy === "stratified")
        data[row * cols + classAt(priors, drawFor(features, row, seed))] = 1;
      else for (let code = 0; code < cols; code++) data[row * cols + code] = shared[code];
    }
    return probabilities;
  },

  // A drawn class does depend on the columns, though by no rule.
  explain: (model, features) =>
    model.options.strategy === "stratified"
      ? undefined
      : constantContributions({ scale: "probability", base: sharedProbabilities(model) }, features),

  saved: ({ classes, options: { constant } }) =>
    rules.fields({
      priors:
        constant === null || classes.includes(constant)
          ? rules.floats(classes.length, (prior) => prior >= 0 && prior <= 1)
          : rules.rule("those of classes that include the constant", () => false),
    }),

  details: { priors: ({ state }) => [...state.priors] },
});
