import { type Estimator, train } from "../contract/estimator.js";
import { holdsMeta } from "../contract/meta.js";
import type { Predictor } from "../contract/predictor.js";
import type { TrainingSet } from "../data/training-set.js";
import { type Failure, fromFailure, toFitFailure } from "../runtime/failure.js";
import type { Processor, Routine } from "../runtime/job.js";
import { fanOut } from "../runtime/routine.js";

type FitResult = { model: Predictor } | { failure: Failure };

/** A failure is a result, so that it spares the other parts of the job. */
function* tryFit(spec: Estimator, data: TrainingSet): Routine<FitResult> {
  try {
    return { model: yield* train(spec, data) };
  } catch (error) {
    return { failure: toFitFailure(error) };
  }
}

/** Whole fits. */
export const fitProcessor: Processor<TrainingSet, Estimator, FitResult> = {
  name: "fit",
  open: (data) => ({ run: (spec) => tryFit(spec, data) }),
};

/** `train` as a job, so that the last fits of searches that run side by side share the pool. */
export function* trainAsJob(spec: Estimator, data: TrainingSet): Routine<Predictor> {
  if (holdsMeta(spec)) return yield* train(spec, data);
  const [result] = yield* fanOut(fitProcessor, data, [spec]);
  if ("failure" in result) throw fromFailure(result.failure);
  return result.model;
}
