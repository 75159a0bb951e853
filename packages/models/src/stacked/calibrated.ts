import { Matrix, SepalError } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import { defineEstimator } from "../contract/estimator.js";
import { contributionsOf, outputsOf } from "../contract/inference.js";
import { estimatorRule, modelRule } from "../contract/nested-rules.js";
import { fitInner, type WrapperState } from "../contract/wrapper.js";
import { ACCEPTS_ALL } from "../data/features.js";
import { TO_OUTPUTS, throughLink } from "../tasks/attribution.js";
import { classification, mostProbable } from "../tasks/classification.js";
import type { Model } from "../tasks/classification-model.js";
import type { Classifier } from "../tasks/classifier.js";
import {
  applyCalibration,
  type CalibrationMap,
  type IsotonicCurve,
  type SigmoidCurve,
} from "./calibration-map.js";

export interface CalibratedOptions {
  /** The classifier whose probabilities are corrected. */
  readonly estimator: Classifier;
  /** The correction. */
  readonly map: CalibrationMap;
}

export interface CalibratedDetails {
  /** The fitted classifier inside. */
  readonly estimator: Model;
  /** What is done to its probabilities. */
  readonly calibration: CalibrationMap;
}

function mapRule(): Rule<CalibrationMap> {
  const floor = rules.rule<number>(
    "a small probability",
    (value) => typeof value === "number" && value > 0 && value < 0.5,
  );
  const sigmoid = rules.fields<SigmoidCurve>({ slope: rules.finite(), intercept: rules.finite() });
  const isotonic = rules.refined(
    rules.fields<IsotonicCurve>({
      from: rules.listOf(rules.finite(), 1),
      to: rules.listOf(rules.between(0, 1)),
    }),
    "rising points",
    ({ from, to }) =>
      from.length === to.length && from.every((value, at) => at === 0 || value > from[at - 1]),
  );
  return rules.either(
    rules.fields({ floor, method: rules.oneOf("temperature"), temperature: rules.positive() }),
    rules.either(
      rules.fields({ floor, method: rules.oneOf("sigmoid"), curves: rules.listOf(sigmoid) }),
      rules.fields({ floor, method: rules.oneOf("isotonic"), curves: rules.listOf(isotonic) }),
    ),
  );
}

function calibrate(map: CalibrationMap, { rows, cols, data }: Matrix): Matrix {
  return new Matrix(rows, cols, applyCalibration(map, data, cols));
}

function suits(map: CalibrationMap, { classes }: Model): boolean {
  return !("curves" in map) || map.curves.length === classes.length;
}

/** A classifier whose probabilities pass through a map. `calibrate` in `@sepal/eval` fits the map. */
export const calibrated = defineEstimator<
  CalibratedOptions,
  WrapperState<Model>,
  CalibratedDetails
>({
  kind: "calibrated",
  options: { estimator: [estimatorRule("classification")], map: [mapRule()] },
  taskOf: () => classification,
  accepts: ACCEPTS_ALL,
  *fit(data, options, warn) {
    const state = yield* fitInner<Model>(data, options, warn);
    if (suits(options.map, state.estimator)) return state;
    throw new SepalError("invalid-option", "calibrated: map was made for other classes.", {
      option: "map",
    });
  },
  inner: ({ state }) => state.estimator,
  predict: ({ state, options }, features) =>
    calibrate(options.map, outputsOf(state.estimator, features)),
  // A threshold inside was set for the probabilities before calibration.
  decide: (_, probabilities) => mostProbable(probabilities),
  explain({ state, options }, features) {
    const own = contributionsOf(state.estimator, features);
    const shares = throughLink(own, (sums) => calibrate(options.map, TO_OUTPUTS[own.scale](sums)));
    return { ...shares, scale: "probability", columns: own.columns };
  },
  saved: (model) =>
    rules.refined(
      rules.fields<WrapperState<Model>>({ estimator: modelRule(model) }),
      "a model with a curve for each class",
      ({ estimator }) => suits(model.options.map, estimator),
    ),
  details: {
    estimator: ({ state }) => state.estimator,
    calibration: ({ options }) => options.map,
  },
});
