// The order in which a search keeps the training rows. It decides speed, and never a result.
import type { MatrixData } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import { mixNumber } from "../statistics/hash.js";
import { medianOf } from "../statistics/median.js";
import { partitionAt } from "../statistics/partition.js";
import { TILE_ROWS } from "./search.wasm.js";

/** A run of `order`. The second child of a tree's node follows the first; a leaf's `child` is 0. */
export interface Region {
  readonly start: number;
  readonly end: number;
  child: number;
}

export interface Layout {
  /** Row indices, with `PADDING` where a run falls short of a whole tile. */
  readonly order: Int32Array;
  readonly regions: readonly Region[];
}

export const PADDING = -1;
export const ROWS_PER_PAUSE = 4096;

/** How many rows stand in for all, where a rough median or spread will do. */
const SAMPLE_ROWS = 64;
/** The ratio of a shell's outer radius to its inner one. */
const SHELL_RATIO = 16;

function wholeTiles(rows: number): number {
  return Math.ceil(rows / TILE_ROWS) * TILE_ROWS;
}

function padded(runs: readonly ArrayLike<number>[]): Int32Array {
  const order = new Int32Array(runs.reduce((sum, run) => sum + wholeTiles(run.length), 0));
  order.fill(PADDING);
  let start = 0;
  for (const run of runs) {
    order.set(run, start);
    start += wholeTiles(run.length);
  }
  return order;
}

/**
 * The rows that can be among anyone's `count` nearest: a row with that many earlier copies cannot.
 * Rows that share a bucket evict each other, which only keeps more than is needed.
 */
function* withoutSpareCopies({ rows, cols, data }: MatrixData, count: number): Routine<Int32Array> {
  const shift = Math.clz32(rows) - 1;
  const holders = new Int32Array(2 ** (32 - shift));
  const copies = new Int32Array(holders.length);
  const kept = new Int32Array(rows);
  let keptCount = 0;
  for (let row = 0; row < rows; row++) {
    let hash = 0;
    for (let col = 0; col < cols; col++) hash = mixNumber(hash, data[row * cols + col]);
    const bucket = hash >>> shift;
    let same = copies[bucket] > 0;
    for (let col = 0; same && col < cols; col++) {
      same = data[row * cols + col] === data[holders[bucket] * cols + col];
    }
    holders[bucket] = row;
    copies[bucket] = same ? copies[bucket] + 1 : 1;
    if (copies[bucket] <= count) kept[keptCount++] = row;
    if (row % ROWS_PER_PAUSE === 0) yield;
  }
  return kept.subarray(0, keptCount);
}

function roughMedian(count: number, valueAt: (index: number) => number): number {
  const sample = new Float64Array(SAMPLE_ROWS);
  for (let i = 0; i < SAMPLE_ROWS; i++) sample[i] = valueAt(Math.floor((i * count) / SAMPLE_ROWS));
  return medianOf(sample, SAMPLE_ROWS);
}

/** Groups rows by their distance from the middle, so that outliers do not coarsen others' codes. */
function* shellsOf({ cols, data }: MatrixData, rows: Int32Array): Routine<number[][]> {
  const middle = new Float64Array(cols).map((_, col) =>
    roughMedian(rows.length, (i) => data[rows[i] * cols + col]),
  );
  const radii = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) {
    let radius = 0;
    for (let col = 0; col < cols; col++)
      radius += Math.abs(data[rows[i] * cols + col] - middle[col]);
    radii[i] = Math.log(radius) / Math.log(SHELL_RATIO);
    if (i % ROWS_PER_PAUSE === 0) yield;
  }
  const median = roughMedian(rows.length, (i) => radii[i]);
  const typical = Number.isFinite(median) ? median : 0;
  const shells = new Map<number, number[]>();
  for (let i = 0; i < rows.length; i++) {
    const level = Math.round(radii[i] - typical);
    const shell = shells.get(level);
    if (shell) shell.push(rows[i]);
    else shells.set(level, [rows[i]]);
  }
  return [...shells.values()];
}

function widestColumn(
  { cols, data }: MatrixData,
  order: Int32Array,
  { start, end }: Region,
): number {
  const stride = Math.ceil((end - start) / SAMPLE_ROWS);
  let widest = 0;
  let largestSpread = 0;
  for (let col = 0; col < cols; col++) {
    let spread = 0;
    // The mean difference between sampled rows, which an outlier sways less than it does the range.
    for (let at = start + stride; at < end && order[at] !== PADDING; at += stride) {
      spread += Math.abs(
        data[order[at] * cols + col] - data[order[(at + start) >>> 1] * cols + col],
      );
    }
    if (spread > largestSpread) [widest, largestSpread] = [col, spread];
  }
  return widest;
}

/** Halves regions at the median of their widest column, and lists the halves after the roots. */
function* split(
  matrix: MatrixData,
  order: Int32Array,
  roots: Region[],
  leafRows: number,
): Routine<Region[]> {
  const { cols, data } = matrix;
  const keys = new Float64Array(order.length);
  const regions = [...roots];
  for (const region of regions) {
    const { start, end } = region;
    if (end - start <= leafRows) continue;
    const col = widestColumn(matrix, order, region);
    let filled = start;
    for (; filled < end && order[filled] !== PADDING; filled++) {
      keys[filled] = data[order[filled] * cols + col];
    }
    const middle = start + wholeTiles((end - start) / 2);
    partitionAt(keys, start, filled, middle, order);
    region.child = regions.length;
    regions.push({ start, end: middle, child: 0 }, { start: middle, end, child: 0 });
    yield;
  }
  return regions;
}

/** The rows as they come, for a table too small to be worth arranging. */
export function plainLayout({ rows }: MatrixData): Layout {
  const order = new Int32Array(wholeTiles(rows));
  for (let at = 0; at < order.length; at++) order[at] = at < rows ? at : PADDING;
  return { order, regions: [] };
}

/** A balanced binary tree, its root first, for searches of up to `count` neighbours. */
export function* treeLayout(matrix: MatrixData, count: number, leafRows: number): Routine<Layout> {
  const order = padded([yield* withoutSpareCopies(matrix, count)]);
  return {
    order,
    regions: yield* split(matrix, order, [{ start: 0, end: order.length, child: 0 }], leafRows),
  };
}

/** Cells of nearby rows, for searches of up to `count` neighbours. */
export function* cellLayout(matrix: MatrixData, count: number, cellRows: number): Routine<Layout> {
  const shells = yield* shellsOf(matrix, yield* withoutSpareCopies(matrix, count));
  const order = padded(shells);
  let end = 0;
  const roots = shells.map(({ length }) => {
    const start = end;
    end += wholeTiles(length);
    return { start, end, child: 0 };
  });
  const regions = yield* split(matrix, order, roots, cellRows);
  return { order, regions: regions.filter(({ child }) => !child) };
}
