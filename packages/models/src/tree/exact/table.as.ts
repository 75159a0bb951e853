// Where splitters read a sample's cells. A deep node's rows are scattered over a large table, and
// fetching them is most of its work. So a node that has shrunk to a small part of its table gets a
// copy of its own rows, which all nodes below it read.
import { reserve } from "../layout.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES, setRow } from "./samples.as";

/** A table this small is in the processor's cache already. */
const CACHED_BYTES = 512 * 1024;
const SHRINKAGE = 6;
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
let colBytes: i32 = 0;
export let rowBytes: i32 = 0;

function levelAt(index: i32): Level {
  return changetype<Level>(levels + index * offsetof<Level>());
}

/** The strides are in bytes. Only a table that lies row after row can be copied from. */
export function planTable(
  cells: usize,
  rows: i32,
  rowStride: i32,
  colStride: i32,
  copies: bool,
): void {
  rowBytes = rowStride;
  colBytes = colStride;
  current = 0;
  levelAt(0).cells = cells;
  levelAt(0).origins = 0;
  levelCount = 1;
  for (; copies && levelCount < MAX_LEVELS && f64(rows) * rowBytes > CACHED_BYTES; levelCount++) {
    rows /= SHRINKAGE;
    const level = levelAt(levelCount);
    level.cells = reserve(rows, rowBytes);
    level.origins = reserve(rows, 4);
    level.capacity = rows;
  }
}

/** The address of a column's cell in row 0. */
export function columnAt(col: i32): usize {
  return levelAt(current).cells + col * colBytes;
}

/** A sample's row in the whole table. */
export function originOf(sample: usize): u32 {
  const origins = levelAt(current).origins;
  return origins ? load<u32>(origins + rowOf(sample) * 4) : rowOf(sample);
}

export function useWholeTable(): void {
  current = 0;
}

/** Finds the open node's table, given how many other nodes wait, and makes it one if that pays. */
export function chooseTable(waiting: i32): void {
  while (current > 0 && waiting < levelAt(current).floor) current--;
  const level = levelAt(current + 1);
  if (current + 1 === levelCount || nodeCount > level.capacity || nodeCount < MIN_COPIED_ROWS)
    return;

  const from = levelAt(current).cells;
  const bytes = rowBytes;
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
