// Finds a leaf's best set of a column's categories.
import { randomBelow } from "../tree/random.as";
import { columnAt } from "./columns.as";
import { gainOf, takeSplit } from "./gain.as";
import { Leaf, SET_BYTES, setOf } from "./leaf.as";
import { settings } from "./settings.as";
import { SORTED_BINS, SORTED_RATIOS } from "./shards.as";
import { CELL_BYTES, gradientOf, hessianOf, isEnough, sizeOf } from "./sums.as";
import { tree } from "./tree-state.as";

/** A category needs about this many rows to be placed, and its ratio is smoothed by as much. */
const CATEGORY_SUPPORT: f64 = 10;

function cellOfBin(cells: usize, bin: i32): v128 {
  const cell = v128.load(cells + bin * CELL_BYTES);
  return bin === 0 ? cell : i64x2.sub(cell, v128.load(cells + (bin - 1) * CELL_BYTES));
}

/** Lists the categories with enough support, and their gradient over hessian. Returns how many. */
function listCategories(leaf: Leaf, cells: usize, binCount: i32, scratch: usize): i32 {
  const rowsPerHessian = f64(leaf.rowCount) / hessianOf(leaf.total);
  const smoothing = CATEGORY_SUPPORT / tree.hessianUnit;
  let before = i64x2.splat(0);
  let count = 0;
  let bin = 0;
  do {
    const total = v128.load(cells + bin * CELL_BYTES);
    const cell = i64x2.sub(total, before);
    const hessian = inline.always(hessianOf(cell));
    store<f64>(scratch + count * 8, gradientOf(cell) / (hessian + smoothing), SORTED_RATIOS);
    store<i32>(scratch + count * 4, bin, SORTED_BINS);
    count += i32(hessian * rowsPerHessian >= CATEGORY_SUPPORT);
    before = total;
  } while (++bin < binCount);
  return count;
}

/** By insertion, which is stable. */
function sortCategories(count: i32, scratch: usize): void {
  for (let next = 1; next < count; next++) {
    const ratio = load<f64>(scratch + next * 8, SORTED_RATIOS);
    const bin = load<i32>(scratch + next * 4, SORTED_BINS);
    let place = next;
    for (; place > 0 && load<f64>(scratch + place * 8, SORTED_RATIOS - 8) > ratio; place--) {
      store<f64>(
        scratch + place * 8,
        load<f64>(scratch + place * 8, SORTED_RATIOS - 8),
        SORTED_RATIOS,
      );
      store<i32>(scratch + place * 4, load<i32>(scratch + place * 4, SORTED_BINS - 4), SORTED_BINS);
    }
    store<f64>(scratch + place * 8, ratio, SORTED_RATIOS);
    store<i32>(scratch + place * 4, bin, SORTED_BINS);
  }
}

/** Tries sending left the first few sorted categories from one end (Fisher, 1958). All others go right. */
function scanFromEnd(leaf: Leaf, col: i32, first: usize, direction: i32, most: i32): void {
  if (most === 0) return;
  const cells = leaf.histogram + columnAt(col).cells;
  const only = settings.randomCuts ? 1 + randomBelow(most) : 0;
  let left = i64x2.splat(0);
  let bestCount = 0;
  for (let count = 1, last = only ? only : most; count <= last; count++) {
    const bin = load<i32>(first + (count - 1) * direction * 4);
    left = i64x2.add(left, inline.always(cellOfBin(cells, bin)));
    if (count < only) continue;
    const gain = inline.always(gainOf(leaf, left, 0));
    const right = sizeOf(leaf.total) - sizeOf(left);
    const isAllowed =
      i32(inline.always(isEnough(sizeOf(left)))) & i32(inline.always(isEnough(right)));
    if (!(isAllowed & i32(gain > leaf.gain))) continue;
    takeSplit(leaf, gain, col, true, left);
    bestCount = count;
  }
  if (bestCount === 0) return;
  memory.fill(setOf(leaf), 0xff, SET_BYTES);
  for (let i = 0; i < bestCount; i++) {
    const bin = load<i32>(first + i * direction * 4);
    const byte = setOf(leaf) + (bin >> 3);
    store<u8>(byte, i32(load<u8>(byte)) & ~(1 << (bin & 7)));
    if (bin === 0) leaf.missingRight = false;
  }
}

/** Improves the leaf's split if the column can. */
export function scanCategories(leaf: Leaf, col: i32, scratch: usize): void {
  const column = columnAt(col);
  const count = listCategories(leaf, leaf.histogram + column.cells, column.binCount, scratch);
  if (count < 2) return;
  sortCategories(count, scratch);
  const sorted = scratch + SORTED_BINS;
  scanFromEnd(leaf, col, sorted, 1, (count + 1) / 2);
  scanFromEnd(leaf, col, sorted + (count - 1) * 4, -1, (count + 1) / 2 - 1);
}
