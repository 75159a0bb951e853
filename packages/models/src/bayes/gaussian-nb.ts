import { Matrix, type MatrixData, SepalError, show } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import { type Moments, momentsOf } from "../statistics/moments.js";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classWeightRule } from "../tasks/class-weight.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import { defineClassifier } from "../tasks/classifier.js";
import { haveClearLeads, softmaxRows } from "../tasks/softmax.js";
import {
  type BooleanColumn,
  densities,
  distributionsOf,
  MIN_VARIANCE,
  type State,
} from "./distributions.js";

export interface GaussianNBOptions extends ClassWeightOption {
  /**
   * The probability of each class, in sorted order, before any column is seen. By default it is
   * the class's share of the training weight.
   * @default null
   */
  readonly priors?: readonly number[] | null;
  /**
   * The share of the largest variance among columns of numbers that is added to each of theirs.
   * A date gets this share of its own.
   * @default 1e-9
   */
  readonly varSmoothing?: number;
}

export interface GaussianNBDetails {
  /** The probability of each class before any column is seen. */
  readonly priors: number[];
  /** For each class, the mean of each column. */
  readonly means: number[][];
  /** For each class, the smoothed variance of each column. */
  readonly variances: number[][];
}

const PRIOR_SUM_TOLERANCE = 1e-5;

function priorsOf(
  { classes, features }: ClassificationSet,
  { totals }: Moments,
  given: readonly number[] | null,
): Float64Array {
  const weights = classes.map((_, code) => totals[code * features.cols]);
  if (given && (given.length !== classes.length || given.some((p, code) => p && !weights[code]))) {
    throw new SepalError(
      "invalid-option",
      `gaussianNB: priors is ${show(given)}, but it needs a number for each of the classes ${show(classes)}, and 0 for one without weight.`,
    );
  }
  const shares = given ?? weights;
  const total = shares.reduce((sum, share) => sum + share);
  return new Float64Array(shares.map((share) => share / total));
}

function square(value: number): number {
  return value * value;
}

function logitsOf(state: State, { rows, cols, data }: MatrixData): Matrix {
  const { priors } = state;
  const { peaks, modes, steepness } = densities(state, cols);
  const heights = priors.map(Math.log);
  for (let at = 0; at < peaks.length; at++) heights[Math.floor(at / cols)] += peaks[at];
  const logits = new Matrix(rows, priors.length);
  // Four rows at a time share each mode that is read. The last row stands in for any past the end.
  for (let row = 0; row < rows; row += 4) {
    const second = Math.min(row + 1, rows - 1);
    const third = Math.min(row + 2, rows - 1);
    const fourth = Math.min(row + 3, rows - 1);
    for (let code = 0, at = 0; code < heights.length; code++) {
      let a = heights[code];
      let b = a;
      let c = a;
      let d = a;
      for (let col = 0; col < cols; col++, at++) {
        const mode = modes[at];
        const steep = steepness[at];
        a -= square((data[row * cols + col] - mode) * steep);
        b -= square((data[second * cols + col] - mode) * steep);
        c -= square((data[third * cols + col] - mode) * steep);
        d -= square((data[fourth * cols + col] - mode) * steep);
      }
      logits.data[row * heights.length + code] = a;
      logits.data[second * heights.length + code] = b;
      logits.data[third * heights.length + code] = c;
      logits.data[fourth * heights.length + code] = d;
    }
  }
  return logits;
}

export function posteriors(state: State, features: MatrixData): Matrix {
  return softmaxRows(logitsOf(state, features));
}

export function logDensities(state: State, { rows, cols, data }: MatrixData): Contributions {
  const { peaks, modes, steepness } = densities(state, cols);
  const values = Array.from(state.priors, (_, code) => {
    const cells = data.map((value, cell) => {
      const at = code * cols + (cell % cols);
      return peaks[at] - ((value - modes[at]) * steepness[at]) ** 2;
    });
    return new Matrix(rows, cols, cells);
  });
  return { scale: "logit", base: state.priors.map(Math.log), values };
}

/** Naive Bayes with a normal distribution for each class and column, and a probability for a boolean. */
export const gaussianNB = defineClassifier<GaussianNBOptions, State, GaussianNBDetails>({
  kind: "gaussianNB",
  options: {
    priors: [
      rules.rule(
        "an array of probabilities that sum to 1, or null",
        (priors) =>
          priors === null ||
          (Array.isArray(priors) &&
            priors.every((prior) => Number.isFinite(prior) && prior >= 0) &&
            Math.abs(priors.reduce((sum, prior) => sum + prior, -1)) < PRIOR_SUM_TOLERANCE),
      ),
      null,
    ],
    varSmoothing: [rules.nonNegative(), 1e-9],
    classWeight: [classWeightRule(), null],
  },
  accepts: { weights: true },

  fit(data, { priors, varSmoothing }, warn) {
    const moments = momentsOf(data);
    return {
      priors: priorsOf(data, moments, priors),
      ...distributionsOf(data, moments, varSmoothing, warn),
    };
  },

  predictProba({ state }, features, answersOnly) {
    const logits = logitsOf(state, features);
    return answersOnly && haveClearLeads(logits) ? logits : softmaxRows(logits);
  },
  explain: ({ state }, features) => logDensities(state, features),

  saved: ({ classes, columns }) =>
    rules.fields({
      priors: rules.floats(classes.length, (prior) => prior >= 0 && prior <= 1),
      means: rules.floats(classes.length * columns.length),
      variances: rules.floats(
        classes.length * columns.length,
        (variance) => variance >= MIN_VARIANCE && Number.isFinite(variance),
      ),
      booleans: rules.optional(
        rules.listOf(
          rules.fields<BooleanColumn>({
            col: rules.integer(0, columns.length - 1),
            probabilities: rules.floats(classes.length, (p) => p >= 0 && p <= 1),
          }),
        ),
      ),
    }),

  details: {
    priors: ({ state }) => [...state.priors],
    means: ({ state, classes, columns }) =>
      new Matrix(classes.length, columns.length, state.means).toArray(),
    variances: ({ state, classes, columns }) =>
      new Matrix(classes.length, columns.length, state.variances).toArray(),
  },
});
