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
  /** An f64 for each bin but the last and that of the missing values: its highest value. */
  edges: usize;
  categorical: bool;
  /** Among the training rows. */
  hasMissing: bool;
  /** How many bits of its bundle's code the columns after it take. */
  bitsAfter: u8;
}

export const COLUMN_BYTES = 20;

export function columnAt(col: i32): Column {
  return changetype<Column>(settings.columns + col * COLUMN_BYTES);
}

/** Each column has room for `binColumn` to run two rows over. */
export function binsOf(col: i32): usize {
  return settings.bins + usize(col) * (settings.rows + 2);
}

export function describeColumn(col: i32, categorical: bool, direction: i32): void {
  columnAt(col).categorical = categorical;
  columnAt(col).direction = direction;
  store<i32>(settings.allColumns + col * 4, col);
}

export function keepEdges(col: i32, edges: usize): void {
  columnAt(col).edges = edges;
}

/** The last bin has no upper edge: a cut after it sends only missing values right. */
export function thresholdAfter(column: Column, bin: i32): f64 {
  return bin < column.binCount - 1 ? load<f64>(column.edges + (bin - 1) * 8) : f64.MAX_VALUE;
}

/** One step of a bisection: `at` moves on if the last of the next `bytes` of edges is below the value. */
function passEdges(at: usize, bytes: usize, value: f64): usize {
  return select(at + bytes, at, load<f64>(at + bytes - 8) < value);
}

function binAt(at: usize, edges: usize, value: f64): u32 {
  return u32(at - edges) / 8 + u32(!isNaN(value));
}

/**
 * A value's bin is one more than the number of edges below it. `edges` has room for `MAX_BINS`.
 * Each bisection waits on its own loads, so four rows go side by side.
 */
export function binColumn(col: i32, values: usize, edges: usize, edgeCount: i32): void {
  const span = 1 << (32 - clz(max(1, edgeCount)));
  for (let edge = edgeCount; edge < span - 1; edge++) store<f64>(edges + edge * 8, Infinity);
  const bins = binsOf(col);
  for (let row = 0, rows = settings.rows; row < rows; row += 4, values += 32) {
    const a = load<f64>(values);
    const b = load<f64>(values, 8);
    const c = load<f64>(values, 16);
    const d = load<f64>(values, 24);
    let atA = edges;
    let atB = edges;
    let atC = edges;
    let atD = edges;
    let bytes = usize(span) * 4;
    do {
      atA = inline.always(passEdges(atA, bytes, a));
      atB = inline.always(passEdges(atB, bytes, b));
      atC = inline.always(passEdges(atC, bytes, c));
      atD = inline.always(passEdges(atD, bytes, d));
      bytes >>= 1;
    } while (bytes >= 8);
    store<u8>(bins + row, inline.always(binAt(atA, edges, a)));
    store<u8>(bins + row, inline.always(binAt(atB, edges, b)), 1);
    store<u8>(bins + row, inline.always(binAt(atC, edges, c)), 2);
    store<u8>(bins + row, inline.always(binAt(atD, edges, d)), 3);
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
