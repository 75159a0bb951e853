// Temperatures on both sides of the blend. Members' probabilities are flattened before they are
// averaged, and their mean is sharpened again. That is near a geometric mean, in which one doubting
// member does not hold back a case that all the others are sure of.
import { Matrix } from "@sepal/linalg";
import type { Classifier, Predictor } from "@sepal/models";
import type { Routine, TrainingSet } from "@sepal/models/contract";
import {
  applyCalibration,
  type CalibrationMap,
  calibrated,
  modelWithState,
} from "@sepal/models/internal";
import type { Outcome } from "../metrics/outcome.js";

export const FLATTENING = { method: "temperature", temperature: 3, floor: 1e-9 } as const;

/** Numbers are left as they are. */
export function temperOutcome<Given extends Outcome>(outcome: Given, map: CalibrationMap): Given {
  if (outcome.task.name !== "classification") return outcome;
  const { rows, cols, data } = outcome.outputs;
  return { ...outcome, outputs: new Matrix(rows, cols, applyCalibration(map, data, cols)) };
}

export function* temperModel(
  estimator: Predictor,
  map: CalibrationMap,
  data: TrainingSet,
): Routine<Predictor> {
  if (data.task.name !== "classification") return estimator;
  const spec = calibrated({ estimator: estimator.spec as Classifier, map });
  return yield* modelWithState(spec, data, { estimator });
}
