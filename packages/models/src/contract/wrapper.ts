// What estimators that wrap one other estimator share.
import type { TrainingSet } from "../data/training-set.js";
import type { Routine } from "../runtime/job.js";
import type { Warn } from "./definition.js";
import { type Estimator, train } from "./estimator.js";
import type { Predictor } from "./predictor.js";

export interface WrapperState<Inner extends Predictor = Predictor> {
  readonly estimator: Inner;
}

/** Fits the option `estimator`, and takes over its warnings. */
export function* fitInner<Inner extends Predictor>(
  data: TrainingSet,
  options: { readonly estimator: Estimator },
  warn: Warn,
): Routine<WrapperState<Inner>> {
  const estimator = (yield* train(options.estimator, data)) as Inner;
  estimator.warnings.forEach(warn);
  return { estimator };
}
