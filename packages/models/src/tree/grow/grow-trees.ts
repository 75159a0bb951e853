import type { Features } from "../../contract/features.js";
import { fanOut, type Routine } from "../../contract/routine.js";
import type { TrainingSet } from "../../contract/training-set.js";
import { ranksOf } from "../rank/ranks.js";
import { featureOf, isLeaf, nodeCount, type Tree, thresholdBetween } from "../tree.js";
import type { GrowthLimits } from "../tree-options.js";
import { type GrownTree, growTask } from "./grow-task.js";

export interface Sampling {
  readonly randomCuts?: boolean;
  readonly drawCount?: number;
  readonly listsOutOfBag?: boolean;
}

/** Beyond this, the squares of weights in the Gini impurity would overflow or vanish. */
const EXTREME_WEIGHT = 1e50;

function moderated(weights: Float64Array): Float64Array {
  let largest = 0;
  for (let row = 0; row < weights.length; row++) if (weights[row] > largest) largest = weights[row];
  if (largest < EXTREME_WEIGHT && largest > 1 / EXTREME_WEIGHT) return weights;
  return weights.map((weight) => weight / largest);
}

/** Done here, so that threads need the ranks only and not the values as well. */
function placeThresholds(tree: Tree, { cols, data }: Features): void {
  const { thresholds } = tree;
  const neighbors = new Int32Array(thresholds.buffer, thresholds.byteOffset, 2 * thresholds.length);
  for (let node = 0; node < nodeCount(tree); node++) {
    if (isLeaf(tree, node)) continue;
    const col = featureOf(tree, node);
    const below = neighbors[2 * node];
    const above = neighbors[2 * node + 1];
    // A side of gaps only sends every value the other way.
    if (below < 0) thresholds[node] = Number.NEGATIVE_INFINITY;
    else if (above < 0) thresholds[node] = Number.MAX_VALUE;
    else thresholds[node] = thresholdBetween(data[below * cols + col], data[above * cols + col]);
  }
}

/** Grows one tree for each seed, on the pool if there is one. */
export function* growTrees(
  { features, labels, classes, weights }: TrainingSet,
  limits: GrowthLimits,
  seeds: readonly number[],
  { randomCuts = false, drawCount = 0, listsOutOfBag = false }: Sampling = {},
): Routine<GrownTree[]> {
  const plan = {
    table: randomCuts ? features.data : yield* ranksOf(features),
    labels,
    weights: weights && moderated(weights),
    classCount: classes.length,
    drawCount,
    listsOutOfBag,
    ...limits,
  };
  const grown = yield* fanOut(growTask, plan, seeds);
  for (const { tree } of randomCuts ? [] : grown) {
    placeThresholds(tree, features);
    yield;
  }
  return grown;
}
