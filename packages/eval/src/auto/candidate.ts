import { type Estimator, type Predictor, pipeline, type Transformer } from "@sepal/models";
import { innerOf, withOptions } from "@sepal/models/internal";

export interface Candidate {
  readonly name: string;
  /** Candidates with the same preparation are neighbours, so that each fold is prepared once. */
  readonly preparation: Transformer;
  /** A further step, for this candidate alone. */
  readonly step?: Transformer;
  readonly estimator: Estimator;
  /** Its rounds or epochs, once early stopping has found them. */
  readonly rounds?: number;
}

export function pipelineOf({ preparation, step, estimator, rounds }: Candidate): Estimator {
  const most = estimator.options.maxIter as number;
  const final = rounds
    ? withOptions(estimator, { earlyStopping: false, maxIter: Math.min(Math.round(rounds), most) })
    : estimator;
  return pipeline(preparation, step ? pipeline(step, final) : final);
}

/** The rounds or epochs of a candidate's fitted pipeline. */
export function roundsOf(model: Predictor): number {
  const inner = innerOf(model) as Predictor | undefined;
  return inner ? roundsOf(inner) : Reflect.get(model, "nIter");
}

/** Boosting and networks do. They are also the candidates that draw at random. */
export function stopsEarly({ estimator }: Candidate): boolean {
  return estimator.options.earlyStopping === true;
}

export function withSeed(candidate: Candidate, seed: number): Candidate {
  const { step, estimator } = candidate;
  return {
    ...candidate,
    step: step && withOptions(step, { seed }),
    estimator: withOptions(estimator, { seed }),
  };
}
