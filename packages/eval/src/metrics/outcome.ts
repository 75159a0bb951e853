import { checkLimit, Matrix, SepalError, selectRows } from "@sepal/linalg";
import type { TrainingSet } from "@sepal/models/contract";
import {
  gather,
  type Predictions,
  type Targets,
  type Task,
  toWeights,
} from "@sepal/models/internal";
import { checkOnePerLabel } from "../split/splitter.js";

/** Predictions beside the truth, as every metric sees them. The task adds its own fields. */
export interface Outcome extends Predictions {
  readonly task: Task;
  readonly truth: Targets;
  readonly weights?: Float64Array;
  /** In a bootstrap sample: how often each row was drawn, which `weights` includes, and from what. */
  readonly resampled?: { readonly counts: Int32Array; readonly from: Outcome };
}

/** The part of an outcome that is known before anything is predicted, for some rows of the data. */
export function truthAt(data: TrainingSet, rows: Int32Array): Omit<Outcome, keyof Predictions> {
  const { task, weights } = data;
  const truth = gather(task.targetsOf(data), rows);
  return { task, ...task.describe(data), truth, weights: weights && gather(weights, rows) };
}

export function takeOutcomeRows(outcome: Outcome, rows: Int32Array): Outcome {
  const { truth, predicted, outputs, weights } = outcome;
  return {
    ...outcome,
    truth: gather(truth, rows),
    predicted: gather(predicted, rows),
    outputs: outputs.rows > 0 ? selectRows(outputs, rows) : outputs,
    weights: weights && gather(weights, rows),
  };
}

/** Arrays of one type, end to end. */
export function join<Values extends Targets>(parts: readonly Values[]): Values {
  const length = parts.reduce((total, part) => total + part.length, 0);
  checkLimit("cells", length, "The table of out-of-fold predictions");
  const joined = new (parts[0].constructor as new (length: number) => Values)(length);
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** The predictions of several folds as those of one. */
export function poolOutcomes(folds: readonly Outcome[]): Outcome {
  const [first] = folds;
  const truth = join(folds.map((fold) => fold.truth));
  return {
    ...first,
    truth,
    predicted: join(folds.map((fold) => fold.predicted)),
    outputs: new Matrix(
      truth.length,
      first.outputs.cols,
      join(folds.map((fold) => fold.outputs.data)),
    ),
    weights: first.weights && join(folds.map((fold) => fold.weights as Float64Array)),
  };
}

export function checkNotEmpty(truth: Targets): void {
  if (truth.length > 0) return;
  throw new SepalError("invalid-input", "yTrue is empty, so there is nothing to score.");
}

/** A metric's `sampleWeight`, checked. */
export function weightsFor(
  truth: Targets,
  sampleWeight?: ArrayLike<number>,
): Float64Array | undefined {
  if (!sampleWeight) return undefined;
  checkOnePerLabel(sampleWeight, "sampleWeight", truth.length);
  return toWeights(sampleWeight, truth.length);
}
