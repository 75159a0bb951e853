import { type Classifier, defineClassifier, train } from "../contract/classifier.js";
import { contributionsOf, probabilitiesOf, warmUp } from "../contract/inference.js";
import type { Label } from "../contract/labels.js";
import type { Model } from "../contract/model.js";
import { classifierRule, modelRule } from "../contract/nested-rules.js";
import { decideAtThreshold, positiveLabel } from "../contract/positive-class.js";
import * as rules from "../contract/rules.js";
import { requireTwoClasses } from "../contract/training-set.js";

export interface ThresholdedOptions {
  /** The classifier whose probabilities are used. */
  readonly estimator: Classifier;
  /**
   * The positive class is predicted where its probability is at least this.
   * @default 0.5
   */
  readonly threshold?: number;
  /**
   * The class that the threshold is for. It must be named unless it is true or 1.
   * @default null
   */
  readonly positive?: Label | null;
}

export interface ThresholdedDetails {
  readonly threshold: number;
  readonly positive: Label;
  /** The fitted classifier inside. */
  readonly estimator: Model;
}

interface State {
  readonly estimator: Model;
  /** The index of the positive class. */
  readonly positive: number;
}

/**
 * A classifier that predicts one class from a given probability upwards, and below it the most
 * probable of the others. `tuneThreshold` in `@sepal/eval` chooses the threshold from the data.
 */
export const thresholded = defineClassifier<ThresholdedOptions, State, ThresholdedDetails>({
  kind: "thresholded",
  options: {
    estimator: [classifierRule()],
    threshold: [rules.between(0, 1), 0.5],
    positive: [rules.orNull(rules.label()), null],
  },
  accepts: { gaps: true, text: true, weights: true },

  *fit(data, options, warn) {
    requireTwoClasses(data, "thresholded");
    const label = positiveLabel("thresholded", data.classes, options.positive);
    const estimator = yield* train(options.estimator, data);
    estimator.warnings.forEach(warn);
    return { estimator, positive: data.classes.indexOf(label) };
  },

  predictProba: ({ state }, features) => probabilitiesOf(state.estimator, features),
  warmUp: ({ state }) => warmUp(state.estimator),
  decide: ({ state, options }, probabilities) =>
    decideAtThreshold(probabilities, state.positive, options.threshold),
  explain: ({ state }, features) => contributionsOf(state.estimator, features),

  saved: ({ classes }) =>
    rules.fields({ estimator: modelRule(classes), positive: rules.integer(0, classes.length - 1) }),

  details: {
    threshold: ({ options }) => options.threshold,
    positive: ({ state, classes }) => classes[state.positive],
    estimator: ({ state }) => state.estimator,
  },
});
