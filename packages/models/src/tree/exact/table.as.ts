// Where splitters read a sample's cells. A deep node's rows are scattered over a large table, and
// fetching them is most of its work. So a node that has shrunk to a small part of its table gets a
// copy of its own rows, which all nodes below it read.

import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES, setRow } from "./samples.as";
import { settings } from "./settings.as";

export const MISSING_RANK: u32 = 0;

/** A table this small is in the processor's cache already. */
const CACHED_BYTES = 512 * 1024;
/** Each copy has room for this many times fewer rows than the table above it. */
export const SHRINKAGE = 6;
const MAX_LEVELS = 8;
/** Fewer rows have too few levels left to repay a copy. */
const MIN_COPIED_ROWS = 32;

@unmanaged
class Level {
  cells: usize;
  /** Each row's index in the whole table, or 0 for the whole table itself. */
  origins: usize;
  capacity: i32;
  /** The height of the stack of waiting nodes below which this level is done with. */
  floor: i32;
}

const levels = memory.data(MAX_LEVELS * offsetof<Level>(), 16);
let levelCount: i32 = 0;
let current: i32 = 0;

function levelAt(index: i32): Level {
  return changetype<Level>(levels + index * offsetof<Level>());
}

/** Goes back to the whole table, and places the levels below it, one after another. */
export function useWholeTable(): void {
  current = 0;
  levelAt(0).cells = settings.cells;
  levelAt(0).origins = 0;
  levelCount = 1;
  if (!settings.copiesRows) return;
  const rowBytes = settings.rowBytes;
  let rows = settings.rows;
  for (
    let start = 0;
    levelCount < MAX_LEVELS && f64(rows) * rowBytes > CACHED_BYTES;
    start += rows
  ) {
    rows /= SHRINKAGE;
    const level = levelAt(levelCount++);
    level.cells = settings.copiedCells + start * rowBytes;
    level.origins = settings.copiedOrigins + start * 4;
    level.capacity = rows;
  }
}

/** The address of a column's cell in row 0. */
export function columnAt(col: i32): usize {
  return levelAt(current).cells + col * settings.colBytes;
}

/** A sample's row in the whole table. */
export function originOf(sample: usize): u32 {
  const origins = levelAt(current).origins;
  return origins ? load<u32>(origins + rowOf(sample) * 4) : rowOf(sample);
}

/** Finds the open node's table, given how many other nodes wait, and makes it one if that pays. */
export function chooseTable(waiting: i32): void {
  while (current > 0 && waiting < levelAt(current).floor) current--;
  const level = levelAt(current + 1);
  if (current + 1 === levelCount || nodeCount > level.capacity || nodeCount < MIN_COPIED_ROWS)
    return;

  const from = levelAt(current).cells;
  const bytes = settings.rowBytes;
  for (let i = 0, to = level.cells; i < nodeCount; i++, to += bytes) {
    const sample = nodeSamples + i * SAMPLE_BYTES;
    const row = from + rowOf(sample) * bytes;
    for (let at = 0; at < bytes; at += 16) v128.store(to + at, v128.load(row + at));
    store<u32>(level.origins + i * 4, originOf(sample));
    setRow(sample, i);
  }
  level.floor = waiting;
  current++;
}

/** Writes `count` columns of i32, which lie one after another, into a table that lies row after row. */
export function interleave(
  columns: usize,
  count: i32,
  rows: i32,
  target: usize,
  targetRowBytes: i32,
): void {
  for (let row = 0; row < rows; row++, target += targetRowBytes) {
    for (let col = 0; col < count; col++)
      store<i32>(target + col * 4, load<i32>(columns + (col * rows + row) * 4));
  }
}
