// The binned columns, and which of them the open tree may use.
import { randomBelow } from "../tree/random.as";
import { settings } from "./settings.as";

/** The most bins for a column's values. They count from 1, and bin 0 holds the missing values. */
export const MAX_BINS = 255;
/** How many values a byte has. */
export const CODES = MAX_BINS + 1;

@unmanaged
export class Column {
  /** With the bin for missing values. */
  binCount: i32;
  /** 1 or -1 where the score may only rise or fall with it, and otherwise 0. */
  direction: i32;
  /** Where its cells start in the open tree's histograms. */
  cells: usize;
  categorical: bool;
  /** Among the training rows. */
  hasMissing: bool;
  /** How many bits of its bundle's code the columns after it take. */
  bitsAfter: u8;
}

export const COLUMN_BYTES = 16;

export function columnAt(col: i32): Column {
  return changetype<Column>(settings.columns + col * COLUMN_BYTES);
}

export function binsOf(col: i32): usize {
  return settings.bins + usize(col) * settings.rows;
}

export function describeColumn(col: i32, categorical: bool, direction: i32): void {
  columnAt(col).categorical = categorical;
  columnAt(col).direction = direction;
  store<i32>(settings.allColumns + col * 4, col);
}

/** One step of a bisection: `at` moves on if the last of the next `bytes` of edges is below the value. */
function passEdges(at: usize, bytes: usize, value: f64): usize {
  return at + (bytes & -i32(load<f64>(at + bytes - 8) < value));
}

/**
 * A value's bin is one more than the number of edges below it. `edges` has room for `MAX_BINS`.
 * Each bisection waits on its own loads, so two rows go side by side.
 */
export function binColumn(col: i32, values: usize, edges: usize, edgeCount: i32): void {
  const span = 1 << (32 - clz(max(1, edgeCount)));
  for (let edge = edgeCount; edge < span - 1; edge++) store<f64>(edges + edge * 8, Infinity);
  const bins = binsOf(col);
  for (let row = 0, rows = settings.rows; row < rows; row += 2) {
    const even = load<f64>(values + row * 8);
    const odd = load<f64>(values + row * 8, 8);
    let evenAt = edges;
    let oddAt = edges;
    let bytes = usize(span) * 4;
    do {
      evenAt = inline.always(passEdges(evenAt, bytes, even));
      oddAt = inline.always(passEdges(oddAt, bytes, odd));
      bytes >>= 1;
    } while (bytes >= 8);
    store<u8>(bins + row, (evenAt - edges) / 8 + i32(!isNaN(even)));
    store<u8>(bins + row, (oddAt - edges) / 8 + i32(!isNaN(odd)), 1);
  }
  let present = 0;
  while (present < settings.trainingCount && load<u8>(bins + present) !== 0) present++;
  columnAt(col).binCount = edgeCount + 2;
  columnAt(col).hasMissing = present < settings.trainingCount;
}

/** Copies `wanted` of a list's columns, in their order, by selection sampling (Knuth's algorithm S). */
export function drawColumns(from: usize, remaining: i32, to: usize, wanted: i32): void {
  for (; wanted > 0; remaining--, from += 4) {
    const taken = i32(wanted >= remaining || inline.always(randomBelow(remaining)) < wanted);
    store<i32>(to, load<i32>(from));
    to += taken * 4;
    wanted -= taken;
  }
}

export function drawnColumn(index: i32): i32 {
  return load<i32>(settings.drawn + index * 4);
}
