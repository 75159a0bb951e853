import { checkLimit, Matrix } from "@sepal/linalg";
import type { Outcome } from "../metrics/outcome.js";

/** Arrays of one type, end to end. */
export function join<Values extends Int32Array | Float64Array>(parts: readonly Values[]): Values {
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
  const { classes, weights } = folds[0];
  const probabilities = join(folds.map((fold) => fold.probabilities.data));
  const truth = join(folds.map((fold) => fold.truth));
  return {
    classes,
    truth,
    predicted: join(folds.map((fold) => fold.predicted)),
    probabilities: new Matrix(truth.length, classes.length, probabilities),
    weights: weights && join(folds.map((fold) => fold.weights as Float64Array)),
  };
}
