// Sums of gradients for each bin of the open tree's columns. A column's cells are running totals
// over its bins. Sums are exact, so a sibling's histogram is the parent's less one's own.
import { bundledColumn, bundleStart, firstBinOf, groupAt } from "./bundles.as";
import { CODES, columnAt, drawnColumn } from "./columns.as";
import { settings } from "./settings.as";
import { GROUP } from "./shards.as";
import { CELL_BYTES } from "./sums.as";
import { tree } from "./tree-state.as";

const BUNDLE_BYTES = CODES * CELL_BYTES;

export function placeCells(): void {
  tree.usedBytes = 0;
  for (let index = 0; index < settings.columnsPerTree; index++) {
    const column = columnAt(drawnColumn(index));
    column.cells = tree.usedBytes;
    tree.usedBytes += column.binCount * CELL_BYTES;
  }
}

/** The cell of all a histogram's rows. */
export function totalOf(histogram: usize): v128 {
  return v128.load(histogram + tree.usedBytes - CELL_BYTES);
}

/** The offset within a bundle of the cell for one byte of a word of codes. */
function cellAt(word: u32, byte: i32): u32 {
  return (byte === 0 ? word << 4 : word >> (8 * byte - 4)) & (BUNDLE_BYTES - CELL_BYTES);
}

/**
 * Constant offsets go into the instructions themselves, which is why the bundles are spelt out.
 * A row is fetched while the one before it is added, since it is seldom in the cache.
 */
function sumGroup(group: usize, list: usize, count: i32, totals: usize, bothHalves: bool): void {
  const gradients = settings.gradients;
  const last = list + (count - 1) * 4;
  let row = load<u32>(list);
  let nextCell = v128.load(gradients + row * CELL_BYTES);
  let nextCodes = load<u64>(group + row * GROUP);
  do {
    const cell = nextCell;
    const low = u32(nextCodes);
    const high = u32(nextCodes >> 32);
    list += 4;
    row = load<u32>(min(list, last));
    nextCell = v128.load(gradients + row * CELL_BYTES);
    nextCodes = load<u64>(group + row * GROUP);
    let at = totals + inline.always(cellAt(low, 0));
    v128.store(at, i64x2.add(v128.load(at), cell));
    at = totals + inline.always(cellAt(low, 1));
    v128.store(at, i64x2.add(v128.load(at, BUNDLE_BYTES), cell), BUNDLE_BYTES);
    at = totals + inline.always(cellAt(low, 2));
    v128.store(at, i64x2.add(v128.load(at, 2 * BUNDLE_BYTES), cell), 2 * BUNDLE_BYTES);
    at = totals + inline.always(cellAt(low, 3));
    v128.store(at, i64x2.add(v128.load(at, 3 * BUNDLE_BYTES), cell), 3 * BUNDLE_BYTES);
    if (bothHalves) {
      at = totals + inline.always(cellAt(high, 0));
      v128.store(at, i64x2.add(v128.load(at, 4 * BUNDLE_BYTES), cell), 4 * BUNDLE_BYTES);
      at = totals + inline.always(cellAt(high, 1));
      v128.store(at, i64x2.add(v128.load(at, 5 * BUNDLE_BYTES), cell), 5 * BUNDLE_BYTES);
      at = totals + inline.always(cellAt(high, 2));
      v128.store(at, i64x2.add(v128.load(at, 6 * BUNDLE_BYTES), cell), 6 * BUNDLE_BYTES);
      at = totals + inline.always(cellAt(high, 3));
      v128.store(at, i64x2.add(v128.load(at, 7 * BUNDLE_BYTES), cell), 7 * BUNDLE_BYTES);
    }
  } while (list <= last);
}

/** Writes the running totals of a bundle's last column, and clears the bundle. */
function accumulate(from: usize, to: usize, end: usize): void {
  const zero = i64x2.splat(0);
  let total = zero;
  do {
    total = i64x2.add(total, v128.load(from));
    v128.store(from, zero);
    v128.store(to, total);
    from += CELL_BYTES;
    to += CELL_BYTES;
  } while (to < end);
}

/** The same for its first column, which has a block of cells for each bin. One block remains. */
function fold(bundle: usize, to: usize, end: usize, blockBytes: usize): void {
  const zero = i64x2.splat(0);
  const blockEnd = bundle + blockBytes;
  let total = zero;
  let from = bundle;
  do {
    total = i64x2.add(total, i64x2.add(v128.load(from), v128.load(from, CELL_BYTES)));
    from += 2 * CELL_BYTES;
  } while (from < blockEnd);
  v128.store(to, total);
  for (to += CELL_BYTES; to < end; to += CELL_BYTES) {
    let kept = bundle;
    do {
      const even = v128.load(from);
      const odd = v128.load(from, CELL_BYTES);
      total = i64x2.add(total, i64x2.add(even, odd));
      v128.store(from, zero);
      v128.store(from, zero, CELL_BYTES);
      v128.store(kept, i64x2.add(v128.load(kept), even));
      v128.store(kept, i64x2.add(v128.load(kept, CELL_BYTES), odd), CELL_BYTES);
      from += 2 * CELL_BYTES;
      kept += 2 * CELL_BYTES;
    } while (kept < blockEnd);
    v128.store(to, total);
  }
}

function unbundle(bundle: i32, from: usize, histogram: usize): void {
  for (let place = bundleStart(bundle), end = bundleStart(bundle + 1); place < end; place++) {
    const column = columnAt(bundledColumn(place));
    const cells = histogram + column.cells;
    const to = cells + firstBinOf(column) * CELL_BYTES;
    const last = cells + column.binCount * CELL_BYTES;
    v128.store(cells, i64x2.splat(0));
    if (column.bitsAfter > 0) fold(from, to, last, CELL_BYTES << i32(column.bitsAfter));
    else accumulate(from, to, last);
  }
}

/** Fills a histogram from a list of rows. `totals` is a shard's. */
export function buildHistogram(histogram: usize, list: usize, count: i32, totals: usize): void {
  for (let first = 0; first < tree.bundleCount; first += GROUP) {
    const members = min(GROUP, tree.bundleCount - first);
    if (count > 0) sumGroup(groupAt(first), list, count, totals, members > GROUP / 2);
    for (let member = 0; member < GROUP; member++) {
      const bundle = totals + member * BUNDLE_BYTES;
      if (member < members) unbundle(first + member, bundle, histogram);
      else v128.store(bundle, i64x2.splat(0));
    }
  }
}

export function addHistogram(whole: usize, part: usize, bytes: usize): void {
  const end = whole + bytes;
  do {
    v128.store(whole, i64x2.add(v128.load(whole), v128.load(part)));
    whole += CELL_BYTES;
    part += CELL_BYTES;
  } while (whole < end);
}

export function subtractHistogram(whole: usize, part: usize, bytes: usize): void {
  const end = whole + bytes;
  do {
    v128.store(whole, i64x2.sub(v128.load(whole), v128.load(part)));
    whole += CELL_BYTES;
    part += CELL_BYTES;
  } while (whole < end);
}
