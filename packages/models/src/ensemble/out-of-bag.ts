import { Matrix } from "@sepal/linalg";
import type { Warn } from "../contract/definition.js";
import { takeRows } from "../data/features.js";
import { gather, range } from "../data/rows.js";
import type { Targets } from "../data/task.js";
import type { Routine } from "../runtime/job.js";
import { weightedMean } from "../statistics/weighted.js";
import type { GrownTree } from "../tree/exact/grow-processor.js";
import type { TreeSet } from "../tree/exact/grow-trees.js";
import { sumLeaves } from "../tree/predict/sum-leaves.js";

function accuracy(truth: Targets, predicted: Targets): number {
  return truth.filter((code, row) => code === predicted[row]).length / truth.length;
}

/** Squares are taken in the unit of the largest deviation, so that they neither overflow nor vanish. */
function rSquared(truth: Float64Array, predicted: Targets): number {
  const mean = weightedMean(truth);
  const unit = truth.reduce((largest, value) => Math.max(largest, Math.abs(value - mean)), 0);
  let unexplained = 0;
  let total = 0;
  for (let row = 0; row < truth.length; row++) {
    unexplained += ((truth[row] - predicted[row]) / unit) ** 2;
    total += ((truth[row] - mean) / unit) ** 2;
  }
  return 1 - unexplained / total;
}

/**
 * Accuracy or R² when each row is predicted by the trees that did not draw it. NaN if there is no
 * such row or, for R², if all have the same target.
 */
export function* outOfBagScore(
  grown: readonly GrownTree[],
  data: TreeSet,
  warn: Warn,
): Routine<number> {
  const { features, task } = data;
  const width = task.outputWidth(data);
  const outputs = new Matrix(features.rows, width);
  const votes = new Int32Array(features.rows);
  for (const { tree, outOfBag = new Int32Array(0) } of grown) {
    const leaves = sumLeaves([tree], takeRows(features, outOfBag), width).data;
    for (let i = 0; i < outOfBag.length; i++) {
      votes[outOfBag[i]]++;
      for (let output = 0; output < width; output++)
        outputs.data[outOfBag[i] * width + output] += leaves[i * width + output];
    }
    yield;
  }
  const scored = range(0, features.rows).filter((row) => votes[row] > 0);
  if (scored.length < features.rows) {
    warn(
      `Every tree drew ${features.rows - scored.length} of the rows, so oobScore leaves them out. Raise nEstimators.`,
    );
  }
  for (const row of scored) {
    for (let output = 0; output < width; output++) outputs.data[row * width + output] /= votes[row];
  }
  const truth = gather(task.targetsOf(data), scored);
  const predicted = gather(task.decide(outputs), scored);
  return truth instanceof Float64Array ? rSquared(truth, predicted) : accuracy(truth, predicted);
}
