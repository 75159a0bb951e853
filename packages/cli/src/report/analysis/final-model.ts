import { calibrate } from "@sepal/eval";
import { type Classifier, type Model, thresholded } from "@sepal/models";
import type { Context, Progress, Sample } from "../input/input.js";

/**
 * The estimator on all rows, with true probabilities. Candidates weigh the classes equally, which
 * inflates the rare one's. It still flags the rows that the report counted: those scored above a half.
 */
export async function fitFinalModel(
  { input, protocol, pool }: Context,
  estimator: Classifier,
  { X, y, groups }: Sample,
  onProgress: Progress,
): Promise<Model> {
  const { positive } = input.about;
  const { spec, calibration, classes } = await calibrate(estimator, {
    cv: protocol.control.cv,
  }).fitAsync(X, y, { groups, pool, onProgress });
  // A half has log-odds of 0, so the curve takes it to its intercept.
  const logOdds =
    calibration.method === "sigmoid" ? calibration.curves[classes.indexOf(positive)].intercept : 0;
  const threshold = 1 / (1 + Math.exp(-logOdds));
  return thresholded({ estimator: spec as Classifier, threshold, positive }).fitAsync(X, y, {
    groups,
    pool,
  });
}
