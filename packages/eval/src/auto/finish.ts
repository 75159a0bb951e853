// What the automatic model does to its blend, which depends on the task.
import { type Classifier, type Predictor, type TaskName, thresholded } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import { decideAtThreshold, modelWithState } from "@sepal/models/internal";
import { type ClassOutcome, positiveCode } from "../metrics/class-outcome.js";
import type { Scorer } from "../metrics/metric.js";
import type { Outcome } from "../metrics/outcome.js";
import { tallyOf } from "../metrics/tally.js";
import { chooseThreshold } from "../search/choose-threshold.js";
import { addIntervals } from "../stack/error-profile.js";
import { fitTemperature } from "../stack/fit-calibration.js";
import { temperModel, temperOutcome } from "./temper.js";

/** A last step, learnt from a blend's out-of-fold predictions. */
export interface Finish {
  /** What it makes of other predictions of that blend. */
  apply(outcome: Outcome): Outcome;
  /** Puts it around the blend. `rows` are those of the predictions that it learnt from. */
  wrap(model: Predictor, data: TrainingSet, rows: Int32Array, seed: number): Routine<Predictor>;
}

/** True probabilities already serve accuracy, and the other two are best where all or none are flagged. */
const UNTUNED = ["accuracy", "precision", "recall"];

/** The class that a metric's threshold is for, or -1 where the most probable class serves it best. */
function thresholdClass(outcome: ClassOutcome, metric: Scorer): number {
  if (metric.needs === "probabilities" || UNTUNED.includes(metric.name)) return -1;
  if (metric.positive !== null) return positiveCode(metric.name, outcome, metric.positive);
  const { actual } = tallyOf(outcome);
  return actual.length === 2 ? Number(actual[1] <= actual[0]) : -1;
}

function* finishClasses(learning: ClassOutcome, metric: Scorer, flatness: number): Routine<Finish> {
  const map = fitTemperature(learning, flatness);
  const code = thresholdClass(learning, metric);
  const choice =
    learning.truth.includes(code) &&
    (yield* chooseThreshold(temperOutcome(learning, map), code, metric));
  const threshold = choice ? choice.thresholds[choice.best] : undefined;
  return {
    apply(given) {
      const outcome = temperOutcome(given, map);
      return threshold === undefined
        ? outcome
        : { ...outcome, predicted: decideAtThreshold(outcome.outputs, code, threshold) };
    },
    *wrap(blend, data) {
      const estimator = yield* temperModel(blend, map, data);
      if (threshold === undefined) return estimator;
      const spec = thresholded({
        estimator: estimator.spec as Classifier,
        threshold,
        positive: learning.classes[code],
      });
      return yield* modelWithState(spec, data, { estimator, positive: code });
    },
  };
}

function* finishNumbers(learning: Outcome): Routine<Finish> {
  yield;
  return {
    apply: (outcome) => outcome,
    wrap: (blend, data, rows, seed) => addIntervals(blend, data, { outcome: learning, rows }, seed),
  };
}

const FINISHES: Record<
  TaskName,
  (learning: never, metric: Scorer, flatness: number) => Routine<Finish>
> = {
  classification: finishClasses,
  regression: finishNumbers,
};

/**
 * Calibration and perhaps a threshold for classes, and intervals for numbers. `flatness` is the
 * temperature that the probabilities have been through.
 */
export function learnFinish(learning: Outcome, metric: Scorer, flatness = 1): Routine<Finish> {
  return FINISHES[learning.task.name](learning as never, metric, flatness);
}
