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
}

export const COLUMN_BYTES = 16;

export function columnAt(col: i32): Column {
  return changetype<Column>(settings.columns + col * COLUMN_BYTES);
}

export function binsOf(col: i32): usize {
  return settings.bins + usize(col) * settings.rows;
}

/** A value's bin is one more than the number of edges below it. `edges` has room for `MAX_BINS`. */
export function binColumn(
  col: i32,
  values: usize,
  edges: usize,
  edgeCount: i32,
  categorical: bool,
  direction: i32,
): void {
  const span = 1 << (32 - clz(edgeCount));
  for (let edge = edgeCount; edge < span - 1; edge++) store<f64>(edges + edge * 8, Infinity);
  const bins = binsOf(col);
  for (let row = 0, rows = settings.rows; row < rows; row++) {
    const value = load<f64>(values + row * 8);
    let below = 0;
    for (let step = span >> 1; step > 0; step >>= 1) {
      below += step & -i32(load<f64>(edges + (below + step - 1) * 8) < value);
    }
    store<u8>(bins + row, below + i32(!isNaN(value)));
  }
  let present = 0;
  while (present < settings.trainingCount && load<u8>(bins + present) !== 0) present++;

  const column = columnAt(col);
  column.binCount = edgeCount + 2;
  column.direction = direction;
  column.categorical = categorical;
  column.hasMissing = present < settings.trainingCount;
}

/** Selection sampling (Knuth's algorithm S): whether to take the next of so many items. */
export function isDrawn(wanted: i32, remaining: i32): bool {
  return wanted >= remaining || randomBelow(remaining) < wanted;
}

export function drawColumns(): void {
  for (let col = 0, count = 0; count < settings.columnsPerTree; col++) {
    if (isDrawn(settings.columnsPerTree - count, settings.cols - col))
      store<i32>(settings.drawn + count++ * 4, col);
  }
}

export function drawnColumn(index: i32): i32 {
  return load<i32>(settings.drawn + index * 4);
}
