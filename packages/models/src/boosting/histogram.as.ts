// Sums of gradients for each bin of each column.
//
// A cell is two 64-bit integers: the gradient, and the hessian above a count of rows. One addition
// updates all three, and sums are exact, so a sibling's histogram is the parent's less one's own.
// Each column's cells are running totals over its bins, of which bin 0 holds the gaps.
import { reserve } from "../tree/layout.as";

export const CELL_BYTES = 16;
export const MAX_BINS = 256;

/** Bins lie in groups of this many columns, row after row, so a group's cells fit the L1 cache. */
const GROUP = 8;
const COLUMN_BYTES = MAX_BINS * CELL_BYTES;
/** All zeros between uses. */
const tallies = memory.data(GROUP * COLUMN_BYTES, 64);

let rows: i32 = 0;
let cols: i32 = 0;
let bins: usize = 0;
/** Where each column's cells start in a histogram, and after them its size. */
let starts: usize = 0;
/** A cell for each row. */
export let gradients: usize = 0;

export function planHistograms(rowCount: i32, colCount: i32, cellStarts: usize): void {
  rows = rowCount;
  cols = colCount;
  starts = cellStarts;
  bins = reserve((cols + GROUP - 1) / GROUP, rows * GROUP);
  gradients = reserve(rows, CELL_BYTES);
}

export function cellsOf(histogram: usize, col: i32): usize {
  return histogram + load<i32>(starts + col * 4) * CELL_BYTES;
}

export function binCountOf(col: i32): i32 {
  return load<i32>(starts + col * 4, 4) - load<i32>(starts + col * 4);
}

/** The address of a column's bin in row 0. */
export function binsOf(col: i32): usize {
  return bins + (col / GROUP) * rows * GROUP + (col % GROUP);
}

export function binAt(column: usize, row: u32): u32 {
  return load<u8>(column + row * GROUP);
}

/** Bins a column: one more than the number of edges below the value. `edges` has 255, padded with infinity. */
export function binColumn(col: i32, values: usize, edges: usize): void {
  const column = binsOf(col);
  for (let row = 0, count = rows; row < count; row++) {
    const value = load<f64>(values + row * 8);
    let below = 0;
    for (let step = MAX_BINS / 2; step > 0; step >>= 1) {
      below += step & -i32(load<f64>(edges + (below + step - 1) * 8) < value);
    }
    store<u8>(column + row * GROUP, below + i32(!isNaN(value)));
  }
}

/** The offset within a column of the cell for one byte of a word of bins. */
function cellAt(word: u32, byte: i32): u32 {
  return (byte === 0 ? word << 4 : word >> (8 * byte - 4)) & (COLUMN_BYTES - CELL_BYTES);
}

/** Constant offsets go into the instructions themselves, which is why the columns are spelt out. */
function tallyGroup(group: usize, list: usize, count: i32, bothHalves: bool): void {
  const rowGradients = gradients;
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const row = load<u32>(at);
    const cell = v128.load(rowGradients + row * CELL_BYTES);
    let word = load<u32>(group + row * GROUP);
    let bin = inline.always(cellAt(word, 0));
    v128.store(bin, i64x2.add(v128.load(bin, tallies), cell), tallies);
    bin = inline.always(cellAt(word, 1));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + COLUMN_BYTES), cell),
      tallies + COLUMN_BYTES,
    );
    bin = inline.always(cellAt(word, 2));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 2 * COLUMN_BYTES), cell),
      tallies + 2 * COLUMN_BYTES,
    );
    bin = inline.always(cellAt(word, 3));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 3 * COLUMN_BYTES), cell),
      tallies + 3 * COLUMN_BYTES,
    );
    if (!bothHalves) continue;
    word = load<u32>(group + row * GROUP, 4);
    bin = inline.always(cellAt(word, 0));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 4 * COLUMN_BYTES), cell),
      tallies + 4 * COLUMN_BYTES,
    );
    bin = inline.always(cellAt(word, 1));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 5 * COLUMN_BYTES), cell),
      tallies + 5 * COLUMN_BYTES,
    );
    bin = inline.always(cellAt(word, 2));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 6 * COLUMN_BYTES), cell),
      tallies + 6 * COLUMN_BYTES,
    );
    bin = inline.always(cellAt(word, 3));
    v128.store(
      bin,
      i64x2.add(v128.load(bin, tallies + 7 * COLUMN_BYTES), cell),
      tallies + 7 * COLUMN_BYTES,
    );
  }
}

/** Writes running totals of `count` tallies, and clears them. */
function accumulate(from: usize, to: usize, count: i32): void {
  const zero = i64x2.splat(0);
  let total = zero;
  for (let at = 0; at < count * CELL_BYTES; at += CELL_BYTES) {
    total = i64x2.add(total, v128.load(from + at));
    v128.store(from + at, zero);
    v128.store(to + at, total);
  }
}

/** Fills a histogram from a list of rows. */
export function buildHistogram(histogram: usize, list: usize, count: i32): void {
  for (let first = 0; first < cols; first += GROUP) {
    const members = min(GROUP, cols - first);
    if (members > GROUP / 2) inline.always(tallyGroup(binsOf(first), list, count, true));
    else inline.always(tallyGroup(binsOf(first), list, count, false));
    for (let member = 0; member < members; member++) {
      const col = first + member;
      accumulate(tallies + member * COLUMN_BYTES, cellsOf(histogram, col), binCountOf(col));
    }
    // The columns that pad the last group hold any bins at all.
    if (members % (GROUP / 2) !== 0)
      memory.fill(tallies + members * COLUMN_BYTES, 0, (GROUP - members) * COLUMN_BYTES);
  }
}

export function subtractHistogram(whole: usize, part: usize): void {
  for (let at: usize = 0, end = cellsOf(0, cols); at < end; at += CELL_BYTES) {
    v128.store(whole + at, i64x2.sub(v128.load(whole + at), v128.load(part + at)));
  }
}
