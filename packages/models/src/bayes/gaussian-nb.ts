import { Matrix } from "@sepal/linalg";
import { defineClassifier } from "../contract/classifier.js";
import type { ClassWeightOption } from "../contract/options.js";
import * as rules from "../contract/rules.js";
import { softmaxRows } from "../contract/softmax.js";
import { classTotals } from "../contract/training-set.js";

export interface GaussianNBOptions extends ClassWeightOption {
  /**
   * The share of the largest column variance that is added to every variance.
   * @default 1e-9
   */
  readonly varSmoothing?: number;
}

export interface GaussianNBDetails {
  /** The share of each class in the training weight. */
  readonly priors: number[];
  /** For each class, the mean of each column. */
  readonly means: number[][];
  /** For each class, the smoothed variance of each column. */
  readonly variances: number[][];
}

/** Means and variances have a row for each class. */
interface State {
  readonly priors: Float64Array;
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

/** Naive Bayes with a normal distribution for each class and column. */
export const gaussianNB = defineClassifier<GaussianNBOptions, State, GaussianNBDetails>({
  kind: "gaussianNB",
  options: { varSmoothing: [rules.nonNegative(), 1e-9], classWeight: [rules.classWeight(), null] },
  accepts: { weights: true },

  fit(data, { varSmoothing }) {
    const { features, labels, weights } = data;
    const { rows, cols, data: x } = features;
    const totals = classTotals(data);
    const means = new Float64Array(totals.length * cols);
    const variances = new Float64Array(means.length);
    for (let cell = 0; cell < x.length; cell++) {
      const row = Math.floor(cell / cols);
      const share = (weights?.[row] ?? 1) / (totals[labels[row]] || 1);
      means[labels[row] * cols + (cell % cols)] += share * x[cell];
    }
    const overall = new Float64Array(cols);
    const spread = new Float64Array(cols);
    for (let cell = 0; cell < x.length; cell++) overall[cell % cols] += x[cell] / rows;
    for (let cell = 0; cell < x.length; cell++) {
      const row = Math.floor(cell / cols);
      const at = labels[row] * cols + (cell % cols);
      variances[at] +=
        ((weights?.[row] ?? 1) / (totals[labels[row]] || 1)) * (x[cell] - means[at]) ** 2;
      spread[cell % cols] += (x[cell] - overall[cell % cols]) ** 2 / rows;
    }
    const smoothing = varSmoothing * spread.reduce((a, b) => Math.max(a, b)) || 1;
    const total = totals.reduce((a, b) => a + b);
    return {
      priors: totals.map((weight) => weight / total),
      means,
      variances: variances.map((variance) => variance + smoothing),
    };
  },

  predictProba({ state: { priors, means, variances } }, { rows, cols, data }) {
    const logits = new Matrix(rows, priors.length);
    for (let row = 0; row < rows; row++) {
      for (let code = 0; code < priors.length; code++) {
        let sum = 0;
        for (let col = 0; col < cols; col++) {
          const at = code * cols + col;
          sum +=
            Math.log(variances[at]) + (data[row * cols + col] - means[at]) ** 2 / variances[at];
        }
        logits.data[row * priors.length + code] = Math.log(priors[code]) - sum / 2;
      }
    }
    return softmaxRows(logits);
  },

  saved: ({ classes, columns }) =>
    rules.fields({
      priors: rules.floats(classes.length, (prior) => prior >= 0 && prior <= 1),
      means: rules.floats(classes.length * columns.length),
      variances: rules.floats(classes.length * columns.length, (variance) => variance > 0),
    }),

  details: {
    priors: ({ state }) => [...state.priors],
    means: ({ state, classes, columns }) =>
      new Matrix(classes.length, columns.length, state.means).toArray(),
    variances: ({ state, classes, columns }) =>
      new Matrix(classes.length, columns.length, state.variances).toArray(),
  },
});
