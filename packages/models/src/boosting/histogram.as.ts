// Sums of gradients for each bin of the open tree's columns. A column's cells are running totals
// over its bins. Sums are exact, so a sibling's histogram is the parent's less one's own.
import {
  bitsOf,
  bundleCount,
  bundledColumn,
  bundleStart,
  firstBinOf,
  GROUP,
  groupAt,
} from "./bundles.as";
import { CODES, Column, columnAt, drawnColumn } from "./columns.as";
import { settings } from "./settings.as";
import { CELL_BYTES } from "./sums.as";

const BUNDLE_BYTES = CODES * CELL_BYTES;
/** A cell for each code of each bundle in a group. All zeros between uses. */
const totals = memory.data(GROUP * BUNDLE_BYTES, 64);

/** How much of a histogram the open tree's columns take. */
export let usedBytes: usize = 0;

export function placeCells(): void {
  usedBytes = 0;
  for (let index = 0; index < settings.columnsPerTree; index++) {
    const column = columnAt(drawnColumn(index));
    column.cells = usedBytes;
    usedBytes += column.binCount * CELL_BYTES;
  }
}

/** The cell of all a histogram's rows. */
export function totalOf(histogram: usize): v128 {
  return v128.load(histogram + usedBytes - CELL_BYTES);
}

/** The offset within a bundle of the cell for one byte of a word of codes. */
function cellAt(word: u32, byte: i32): u32 {
  return (byte === 0 ? word << 4 : word >> (8 * byte - 4)) & (BUNDLE_BYTES - CELL_BYTES);
}

/** Constant offsets go into the instructions themselves, which is why the bundles are spelt out. */
function sumGroup(group: usize, list: usize, count: i32, bothHalves: bool): void {
  const gradients = settings.gradients;
  for (let next = list, end = list + count * 4; next < end; next += 4) {
    const row = load<u32>(next);
    const cell = v128.load(gradients + row * CELL_BYTES);
    let word = load<u32>(group + row * GROUP);
    let at = inline.always(cellAt(word, 0));
    v128.store(at, i64x2.add(v128.load(at, totals), cell), totals);
    at = inline.always(cellAt(word, 1));
    v128.store(at, i64x2.add(v128.load(at, totals + BUNDLE_BYTES), cell), totals + BUNDLE_BYTES);
    at = inline.always(cellAt(word, 2));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 2 * BUNDLE_BYTES), cell),
      totals + 2 * BUNDLE_BYTES,
    );
    at = inline.always(cellAt(word, 3));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 3 * BUNDLE_BYTES), cell),
      totals + 3 * BUNDLE_BYTES,
    );
    if (!bothHalves) continue;
    word = load<u32>(group + row * GROUP, 4);
    at = inline.always(cellAt(word, 0));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 4 * BUNDLE_BYTES), cell),
      totals + 4 * BUNDLE_BYTES,
    );
    at = inline.always(cellAt(word, 1));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 5 * BUNDLE_BYTES), cell),
      totals + 5 * BUNDLE_BYTES,
    );
    at = inline.always(cellAt(word, 2));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 6 * BUNDLE_BYTES), cell),
      totals + 6 * BUNDLE_BYTES,
    );
    at = inline.always(cellAt(word, 3));
    v128.store(
      at,
      i64x2.add(v128.load(at, totals + 7 * BUNDLE_BYTES), cell),
      totals + 7 * BUNDLE_BYTES,
    );
  }
}

/** Writes the running totals of a bundle's last column, and clears the bundle. */
function accumulate(bundle: usize, column: Column, cells: usize): void {
  const zero = i64x2.splat(0);
  const end = cells + column.binCount * CELL_BYTES;
  let total = zero;
  for (
    let from = bundle, to = cells + firstBinOf(column) * CELL_BYTES;
    to < end;
    to += CELL_BYTES
  ) {
    total = i64x2.add(total, v128.load(from));
    v128.store(from, zero);
    v128.store(to, total);
    from += CELL_BYTES;
  }
}

/** The same for its first column, which has a block of cells for each bin. One block remains. */
function fold(bundle: usize, column: Column, cells: usize, blockBytes: usize): void {
  const zero = i64x2.splat(0);
  const end = cells + column.binCount * CELL_BYTES;
  let total = zero;
  for (
    let from = bundle, to = cells + firstBinOf(column) * CELL_BYTES;
    to < end;
    to += CELL_BYTES
  ) {
    for (let kept = bundle; kept < bundle + blockBytes; kept += CELL_BYTES, from += CELL_BYTES) {
      const cell = v128.load(from);
      total = i64x2.add(total, cell);
      v128.store(from, zero);
      v128.store(kept, i64x2.add(v128.load(kept), cell));
    }
    v128.store(to, total);
  }
}

function unbundle(bundle: i32, from: usize, histogram: usize): void {
  const last = bundleStart(bundle + 1) - 1;
  let bitsAfter = 0;
  for (let place = bundleStart(bundle); place <= last; place++)
    bitsAfter += bitsOf(columnAt(bundledColumn(place)));
  for (let place = bundleStart(bundle); place <= last; place++) {
    const column = columnAt(bundledColumn(place));
    const cells = histogram + column.cells;
    bitsAfter -= bitsOf(column);
    v128.store(cells, i64x2.splat(0));
    if (place < last) fold(from, column, cells, CELL_BYTES << bitsAfter);
    else accumulate(from, column, cells);
  }
}

/** Fills a histogram from a list of rows. */
export function buildHistogram(histogram: usize, list: usize, count: i32): void {
  for (let first = 0; first < bundleCount; first += GROUP) {
    const members = min(GROUP, bundleCount - first);
    if (members > GROUP / 2) inline.always(sumGroup(groupAt(first), list, count, true));
    else inline.always(sumGroup(groupAt(first), list, count, false));
    for (let member = 0; member < GROUP; member++) {
      const bundle = totals + member * BUNDLE_BYTES;
      if (member < members) unbundle(first + member, bundle, histogram);
      else v128.store(bundle, i64x2.splat(0));
    }
  }
}

export function subtractHistogram(whole: usize, part: usize): void {
  for (let at: usize = 0, end = usedBytes; at < end; at += CELL_BYTES) {
    v128.store(whole + at, i64x2.sub(v128.load(whole + at), v128.load(part + at)));
  }
}
