import { calibrate } from "@sepal/eval";
import { type Classifier, type Model, thresholded } from "@sepal/models";
import type { Context, Examples } from "./protocol.js";

/**
 * The estimator on all rows, with true probabilities. Candidates weigh the classes equally, which
 * inflates the rare one's. It still flags the rows that the report counted: those scored above a half.
 */
export async function fitFinalModel(
  { positive, protocol, pool }: Context,
  estimator: Classifier,
  { X, y }: Examples,
): Promise<Model> {
  const { spec, calibration, classes } = await calibrate(estimator, {
    cv: protocol.control.cv,
  }).fitAsync(X, y, { pool });
  // A half has log-odds of 0, so the curve takes it to its intercept.
  const logOdds =
    calibration.method === "sigmoid" ? calibration.curves[classes.indexOf(positive)].intercept : 0;
  const threshold = 1 / (1 + Math.exp(-logOdds));
  return thresholded({ estimator: spec as Classifier, threshold, positive }).fitAsync(X, y, {
    pool,
  });
}
