import { rules } from "@sepal/linalg/options";
import { defineEstimator } from "../contract/estimator.js";
import type { Factory } from "../contract/fitted.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import { fitInner } from "../contract/wrapper.js";
import { ACCEPTS_ALL } from "../data/features.js";
import type { Label } from "../data/labels.js";
import { classification, requireTwoClasses } from "../tasks/classification.js";
import type { Model } from "../tasks/classification-model.js";
import type { ClassificationSet, Classifier } from "../tasks/classifier.js";
import { decideAtThreshold, positiveLabel } from "../tasks/positive-class.js";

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
export const thresholded = defineEstimator<ThresholdedOptions, State, ThresholdedDetails>({
  kind: "thresholded",
  options: {
    estimator: [estimatorRule("classification")],
    threshold: [rules.between(0, 1), 0.5],
    positive: [rules.orNull(rules.label()), null],
  },
  taskOf: () => classification,
  accepts: ACCEPTS_ALL,

  *fit(data: ClassificationSet, options, warn) {
    requireTwoClasses(data, "thresholded");
    const label = positiveLabel("thresholded", data.classes, options.positive);
    const { estimator } = yield* fitInner<Model>(data, options, warn);
    return { estimator, positive: data.classes.indexOf(label) };
  },

  inner: ({ state }) => state.estimator,
  decide: ({ state, options }, probabilities) =>
    decideAtThreshold(probabilities, state.positive, options.threshold),

  saved: (model) =>
    rules.refined(
      rules.fields<State>({ estimator: modelRule(model), positive: rules.integer(0) }),
      "a positive class that is one of the classes",
      ({ estimator, positive }) => positive < estimator.classes.length,
    ),

  details: {
    threshold: ({ options }) => options.threshold,
    positive: ({ state }) => state.estimator.classes[state.positive],
    estimator: ({ state }) => state.estimator,
  },
}) as Factory<ThresholdedOptions, Classifier<ThresholdedDetails>>;
