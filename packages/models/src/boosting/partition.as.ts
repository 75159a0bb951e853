// The lists of rows that leaves divide among themselves, within each shard.
import { unitAt } from "../tree/random.as";
import { binsOf, columnAt } from "./columns.as";
import { Leaf } from "./leaf.as";
import { settings } from "./settings.as";
import {
  BLOCK_ROWS,
  GOES_RIGHT,
  nextBlock,
  partOf,
  ROW_COUNT,
  SAMPLED_COUNT,
  scratchOf,
} from "./shards.as";
import { tree } from "./tree-state.as";

/** A leaf's rows in one shard, in rising order. */
@unmanaged
export class Stretch {
  /** Those that the tree learns from. */
  rows: usize;
  rowCount: i32;
  /** The held-out and unsampled rows, whose scores the tree updates too. */
  unused: usize;
  unusedCount: i32;
  /** How many rows `gatherResiduals` has read. */
  gathered: i32;
}

export const STRETCH_BYTES = i32(offsetof<Stretch>());

export function stretchOf(leaf: i32, shard: i32): Stretch {
  const index = shard * settings.maxLeaves + leaf;
  return changetype<Stretch>(settings.stretches + index * STRETCH_BYTES);
}

/** Lists a round's rows, then the unused ones. Each training row takes part with the chance `subsample`. */
export function sampleRows(shard: i32): void {
  const list = partOf(settings.roundRows, shard);
  const spare = partOf(settings.spareRows, shard);
  const share = settings.subsample;
  const draws = tree.rowDraws;
  const rows = settings.heldOutStart + settings.heldOutCount;
  let kept = 0;
  let unused = 0;
  for (let first = shard * BLOCK_ROWS; first < rows; first = nextBlock(first)) {
    const end = min(first + BLOCK_ROWS, rows);
    for (let row = first, last = min(end, settings.trainingCount); row < last; row++) {
      store<u32>(list + kept * 4, row);
      store<u32>(spare + unused * 4, row);
      const isKept = i32(share >= 1 || inline.always(unitAt(draws, row)) < share);
      kept += isKept;
      unused += 1 - isKept;
    }
    for (let row = max(first, settings.heldOutStart); row < end; row++)
      store<u32>(spare + unused++ * 4, row);
  }
  memory.copy(list + kept * 4, spare, unused * 4);
  store<i32>(scratchOf(shard), kept, SAMPLED_COUNT);
  store<i32>(scratchOf(shard), kept + unused, ROW_COUNT);
}

export function giveRootAllRows(shard: i32): void {
  const root = stretchOf(0, shard);
  const count = load<i32>(scratchOf(shard), ROW_COUNT);
  root.rows = partOf(settings.treeRows, shard);
  root.rowCount = load<i32>(scratchOf(shard), SAMPLED_COUNT);
  root.unused = root.rows + root.rowCount * 4;
  root.unusedCount = count - root.rowCount;
  memory.copy(root.rows, partOf(settings.roundRows, shard), count * 4);
}

/** A stable partition with no branch. Returns how many rows go left. */
function partition(list: usize, count: i32, shard: i32): i32 {
  if (count === 0) return 0;
  const bins = binsOf(tree.feature);
  const goesRight = scratchOf(shard) + GOES_RIGHT;
  const spare = partOf(settings.spareRows, shard);
  const end = list + count * 4;
  let at = list;
  let left = list;
  let right = spare;
  do {
    const row = load<u32>(at);
    const step = u32(load<u8>(goesRight + u32(load<u8>(bins + row))));
    store<u32>(left, row);
    store<u32>(right, row);
    right += step;
    left += 4 - step;
    at += 4;
  } while (at < end);
  memory.copy(left, spare, right - spare);
  return i32((left - list) / 4);
}

/** Tells every shard where a leaf's split sends each bin. */
export function announceSplit(leaf: Leaf, set: usize): void {
  const column = columnAt(leaf.feature);
  tree.feature = leaf.feature;
  for (let shard = 0; shard < settings.shardCount; shard++) {
    const goesRight = scratchOf(shard) + GOES_RIGHT;
    if (column.categorical) {
      for (let bin = 0; bin < column.binCount; bin++)
        store<u8>(goesRight + bin, ((i32(load<u8>(set + (bin >> 3))) >> (bin & 7)) & 1) * 4);
    } else {
      memory.fill(goesRight, 0, leaf.cut + 1);
      memory.fill(goesRight + leaf.cut + 1, 4, column.binCount - leaf.cut - 1);
    }
    store<u8>(goesRight, i32(leaf.missingRight) * 4);
  }
}

/** Applies the announced split. `left` keeps the rows that go left, and `right` gets the others. */
export function divideStretch(left: Stretch, right: Stretch, shard: i32): void {
  const rowsLeft = partition(left.rows, left.rowCount, shard);
  const unusedLeft = partition(left.unused, left.unusedCount, shard);
  right.rows = left.rows + rowsLeft * 4;
  right.rowCount = left.rowCount - rowsLeft;
  right.unused = left.unused + unusedLeft * 4;
  right.unusedCount = left.unusedCount - unusedLeft;
  left.rowCount = rowsLeft;
  left.unusedCount = unusedLeft;
}

export function addToRows(scores: usize, list: usize, count: i32, value: f64): void {
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const score = scores + load<u32>(at) * 8;
    store<f64>(score, load<f64>(score) + value);
  }
}

/**
 * Writes the target less the score of a leaf's rows, and returns where. Their weights follow
 * `heldOutStart` numbers later. Both take the place of the gradients, which a grown tree is done
 * with. The rows are in the table's order, since a sum of weights depends on it.
 */
export function gatherResiduals(leaf: i32): usize {
  let residuals = settings.gradients;
  for (let shard = 0; shard < settings.shardCount; shard++) {
    residuals += 2 * (stretchOf(leaf, shard).rows - partOf(settings.treeRows, shard));
    stretchOf(leaf, shard).gathered = 0;
  }
  let to = residuals;
  for (let block = 0; block * BLOCK_ROWS < settings.trainingCount; block++) {
    const stretch = stretchOf(leaf, block % settings.shardCount);
    for (; stretch.gathered < stretch.rowCount; stretch.gathered++, to += 8) {
      const row = load<i32>(stretch.rows + stretch.gathered * 4);
      if (row >= (block + 1) * BLOCK_ROWS) break;
      store<f64>(to, load<f64>(settings.targets + row * 8) - load<f64>(settings.scores + row * 8));
      store<f64>(to + settings.heldOutStart * 8, load<f64>(settings.weights + row * 8));
    }
  }
  return residuals;
}
