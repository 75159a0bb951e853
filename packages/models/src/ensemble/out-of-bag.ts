import { Matrix } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { takeRows } from "../data/features.js";
import type { Routine } from "../runtime/job.js";
import { mostProbable } from "../tasks/classification.js";
import type { ClassificationSet } from "../tasks/classifier.js";
import type { GrownTree } from "../tree/exact/grow-processor.js";
import { sumLeaves } from "../tree/predict/sum-leaves.js";

/** Accuracy when each row is predicted by the trees that did not draw it. NaN if there is no such row. */
export function* outOfBagScore(
  grown: readonly GrownTree[],
  { features, labels, classes }: ClassificationSet,
  warn: Warn,
): Routine<number> {
  const width = classes.length;
  const votes = new Matrix(features.rows, width);
  const hasVote = new Uint8Array(features.rows);
  for (const { tree, outOfBag = new Int32Array(0) } of grown) {
    const { data } = sumLeaves([tree], takeRows(features, outOfBag), width);
    for (let i = 0; i < outOfBag.length; i++) {
      hasVote[outOfBag[i]] = 1;
      for (let code = 0; code < width; code++)
        votes.data[outOfBag[i] * width + code] += data[i * width + code];
    }
    yield;
  }
  let scored = 0;
  let correct = 0;
  mostProbable(votes).forEach((code, row) => {
    scored += hasVote[row];
    correct += hasVote[row] & Number(code === labels[row]);
  });
  if (scored < features.rows) {
    warn(
      `Every tree drew ${features.rows - scored} of the rows, so oobScore leaves them out. Raise nEstimators.`,
    );
  }
  return correct / scored;
}
