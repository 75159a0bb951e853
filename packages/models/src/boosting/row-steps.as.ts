// The steps that work on one shard's rows. Several threads may run one at once, on different shards.
import { bundleRows } from "./bundles.as";
import { buildHistogram } from "./histogram.as";
import { Leaf } from "./leaf.as";
import { scoresOf, updateGradients, updatePredictions } from "./loss.as";
import { addToRows, divideStretch, giveRootAllRows, sampleRows, stretchOf } from "./partition.as";
import { settings } from "./settings.as";
import { scratchOf, TOTALS } from "./shards.as";
import { partialOf } from "./split.as";
import { tree } from "./tree-state.as";

function sumRows(leaf: Leaf, shard: i32): void {
  if (!leaf.sumsRows) return;
  const stretch = stretchOf(leaf.index, shard);
  buildHistogram(partialOf(leaf, shard), stretch.rows, stretch.rowCount, scratchOf(shard) + TOTALS);
}

/** Gives the root its rows, their gradients and its histogram. */
export function fillRoot(shard: i32): void {
  if (tree.hasNewRows) sampleRows(shard);
  if (tree.hasNewColumns) bundleRows(shard);
  updateGradients(shard);
  giveRootAllRows(shard);
  sumRows(changetype<Leaf>(tree.left), shard);
}

/** Divides the rows of the latest split between its leaves, and sums those that need it. */
export function fillLeaves(shard: i32): void {
  const left = changetype<Leaf>(tree.left);
  const right = changetype<Leaf>(tree.right);
  divideStretch(stretchOf(left.index, shard), stretchOf(right.index, shard), shard);
  sumRows(left, shard);
  sumRows(right, shard);
}

/** Adds the leaves' values, which the host may have changed, to the scores. */
export function addTree(shard: i32): void {
  for (let leaf = 0; leaf < tree.leafCount; leaf++) {
    const stretch = stretchOf(leaf, shard);
    const value = load<f64>(settings.values + leaf * 8);
    addToRows(scoresOf(tree.output), stretch.rows, stretch.rowCount, value);
    addToRows(scoresOf(tree.output), stretch.unused, stretch.unusedCount, value);
  }
  if (tree.output === settings.outputCount - 1) updatePredictions(shard);
}
