// Finds the best splits of the latest two leaves. Each shard searches a range of the columns, on a
// copy of the leaf, and the best of the copies wins.
import { scanCategories } from "./category-split.as";
import { columnAt, drawColumns, drawnColumn } from "./columns.as";
import { ownGainOf } from "./gain.as";
import { addHistogram, subtractHistogram } from "./histogram.as";
import { LEAF_BYTES, Leaf } from "./leaf.as";
import { prepareCuts, scanOrdered } from "./ordered-split.as";
import { settings } from "./settings.as";
import { CUT_GAINS, LEAF_COPIES, scratchOf } from "./shards.as";
import { tree } from "./tree-state.as";

/** The first shard has the leaf itself. */
function copyOf(leaf: Leaf, shard: i32): Leaf {
  if (shard === 0) return leaf;
  return changetype<Leaf>(scratchOf(shard) + LEAF_COPIES + (leaf.node & 1) * LEAF_BYTES);
}

/** Where a shard sums its rows of a leaf. The first has the leaf's own histogram. */
export function partialOf(leaf: Leaf, shard: i32): usize {
  if (shard === 0) return leaf.histogram;
  return settings.partialHistograms + usize(2 * (shard - 1) + (leaf.node & 1)) * tree.usedBytes;
}

/** The list of the columns that a leaf may be split on. */
function offeredTo(leaf: Leaf): usize {
  if (settings.columnsPerSplit === settings.columnsPerTree) return settings.drawn;
  return settings.offered + (leaf.node & 1) * settings.columnsPerSplit * 4;
}

export function beginSearch(leaf: Leaf): void {
  leaf.feature = -1;
  if (!leaf.mayGrow) return;
  leaf.gain = ownGainOf(leaf);
  prepareCuts(leaf);
  if (offeredTo(leaf) !== settings.drawn)
    drawColumns(settings.drawn, settings.columnsPerTree, offeredTo(leaf), settings.columnsPerSplit);
  for (let shard = 1; shard < settings.shardCount; shard++)
    memory.copy(changetype<usize>(copyOf(leaf, shard)), changetype<usize>(leaf), LEAF_BYTES);
}

/** Searches the columns whose cells start from `start` up to `end`. */
function search(leaf: Leaf, start: usize, end: usize, scratch: usize): void {
  for (let at = offeredTo(leaf), last = at + settings.columnsPerSplit * 4; at < last; at += 4) {
    const col = load<i32>(at);
    const column = columnAt(col);
    if (column.cells - start >= end - start) continue;
    if (column.categorical) scanCategories(leaf, col, scratch);
    else scanOrdered(leaf, col, scratch + CUT_GAINS);
  }
}

/** Where in a histogram a shard's range of the columns starts. */
function rangeStart(shard: i32): usize {
  if (shard === settings.shardCount) return tree.usedBytes;
  return columnAt(drawnColumn((shard * settings.columnsPerTree) / settings.shardCount)).cells;
}

function addPartials(leaf: Leaf, start: usize, end: usize): void {
  for (let shard = 1; leaf.sumsRows && shard < settings.shardCount; shard++)
    addHistogram(leaf.histogram + start, partialOf(leaf, shard) + start, end - start);
}

/** Completes the latest leaves' histograms in a shard's range of the columns, and searches it. */
export function searchColumns(shard: i32): void {
  const start = rangeStart(shard);
  const end = rangeStart(shard + 1);
  const left = changetype<Leaf>(tree.left);
  const right = changetype<Leaf>(tree.right);
  if (start === end) return;
  addPartials(left, start, end);
  if (tree.right) {
    addPartials(right, start, end);
    const summed = left.sumsRows ? left : right;
    const other = left.sumsRows ? right : left;
    if (other.mayGrow && !other.sumsRows)
      subtractHistogram(other.histogram + start, summed.histogram + start, end - start);
  }
  if (settings.randomCuts) return;
  if (left.mayGrow) search(copyOf(left, shard), start, end, scratchOf(shard));
  if (tree.right && right.mayGrow) search(copyOf(right, shard), start, end, scratchOf(shard));
}

/** Leaves the leaf with its best split, or with the `feature` -1 if none gains anything. */
export function endSearch(leaf: Leaf): void {
  if (!leaf.mayGrow) return;
  // Random cuts are drawn one after another, and cost little, so this thread tries them all.
  if (settings.randomCuts) search(leaf, 0, tree.usedBytes, scratchOf(0));
  for (let shard = 1; shard < settings.shardCount; shard++) {
    const copy = copyOf(leaf, shard);
    if (copy.gain > leaf.gain)
      memory.copy(changetype<usize>(leaf), changetype<usize>(copy), LEAF_BYTES);
  }
  leaf.gain -= ownGainOf(leaf);
}
