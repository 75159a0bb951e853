import type { MatrixData } from "@sepal/linalg";
import { CELL_ROWS, type NeighborIndex } from "./neighbor-index.js";
import { GROUP_QUERIES, kernel, type Workspace } from "./search.wasm.js";

/** A batch's neighbours, `count` to a query and nearest first. The arrays last until the next batch. */
export type BatchReader = (firstQuery: number, rows: Int32Array, distances: Float64Array) => void;

/** Queries and their neighbours are in wasm memory about this many numbers at a time. */
const BATCH_NUMBERS = 2 ** 16;
const MIN_BATCH_QUERIES = 64;

function findIn(
  { method, panelCount, settings }: NeighborIndex,
  workspace: Workspace,
  { rows, cols, data }: MatrixData,
  count: number,
  read: BatchReader,
): void {
  const { exports } = workspace;
  const batch = Math.min(
    rows,
    Math.max(MIN_BATCH_QUERIES, Math.floor(BATCH_NUMBERS / (cols + count))),
  );
  const points = workspace.allocate(batch * cols * 8);
  const distances = workspace.allocate(batch * count * 8);
  const nearest = workspace.allocate(batch * count * 4);
  workspace.configure({
    ...settings,
    queries: points,
    neighbourCount: count,
    distances,
    nearest,
    homes: workspace.allocate(batch * 4),
    groupCodes: workspace.allocate(exports.groupCodeBytes(cols)),
    scores: workspace.allocate(GROUP_QUERIES * CELL_ROWS * 4),
  });
  const { f64, i32 } = workspace;
  for (let first = 0; first < rows; first += batch) {
    const size = Math.min(batch, rows - first);
    f64.set(data.subarray(first * cols, (first + size) * cols), points / 8);
    exports.startNearest(size);
    if (method === "plain") exports.searchAll(size, panelCount);
    else if (method === "cells") exports.searchCells(size);
    else exports.searchTree(size, method === "ballTree");
    exports.sortNearest(size);
    read(
      first,
      i32.subarray(nearest / 4, nearest / 4 + size * count),
      f64.subarray(distances / 8, distances / 8 + size * count),
    );
  }
}

/** Finds each query's `count` nearest rows. Euclidean distances come squared. */
export function findNearest(
  index: NeighborIndex,
  queries: MatrixData,
  count: number,
  read: BatchReader,
): void {
  const { home } = index;
  if (home instanceof Uint8Array) {
    kernel.run((workspace) => {
      workspace.put(home);
      findIn(index, workspace, queries, count, read);
    });
    return;
  }
  const { top } = home;
  try {
    findIn(index, home, queries, count, read);
  } finally {
    home.top = top;
  }
}
