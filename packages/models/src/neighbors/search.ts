import type { MatrixData } from "@sepal/linalg";
import type { Workspace } from "@sepal/linalg/kernel";
import { cellLayout, type Layout, PADDING, plainLayout, TILE_ROWS, treeLayout } from "./layout.js";
import { type Exports, kernel } from "./search.wasm.js";

export type Algorithm = "auto" | "brute" | "kdTree" | "ballTree";
export type Metric = "euclidean" | "manhattan";

/** A batch's neighbours, `count` to a query and nearest first. The arrays last until the next batch. */
type BatchReader = (firstQuery: number, rows: Int32Array, distances: Float64Array) => void;

type Method = "plain" | "cells" | "kdTree" | "ballTree";

const PANEL_ROWS = 4;
const LEAF_ROWS = 32;
const CELL_ROWS = 2048;
/** Up to this many rows, looking at all of them is quicker than arranging them. */
const PLAIN_ROWS = 256;
/** Above this many columns, a tree rules out too little to beat the 16-bit pass. */
const TREE_COLUMNS = 6;
/** Queries and their neighbours are in wasm memory about this many numbers at a time. */
const BATCH_NUMBERS = 2 ** 16;
const MIN_BATCH_QUERIES = 64;
/** An index this large keeps its workspace. Browsers allow too few for every small one to do so. */
const RESIDENT_BYTES = 4 * 2 ** 20;

function methodFor(algorithm: Algorithm, { rows, cols }: MatrixData): Method {
  if (algorithm === "kdTree" || algorithm === "ballTree") return algorithm;
  if (rows <= PLAIN_ROWS) return "plain";
  return algorithm === "auto" && cols <= TREE_COLUMNS ? "kdTree" : "cells";
}

function layoutFor(method: Method, matrix: MatrixData, count: number): Layout {
  if (method === "plain") return plainLayout(matrix);
  if (method === "cells") return cellLayout(matrix, count, CELL_ROWS);
  return treeLayout(matrix, count, LEAF_ROWS);
}

/** Writes rows in panels: 4 rows side by side, column after column. */
function packPanels(
  { cols, data }: MatrixData,
  order: Int32Array,
  f64: Float64Array,
  at: number,
): void {
  for (let slot = 0; slot < order.length; slot++) {
    const row = order[slot];
    const lane = slot % PANEL_ROWS;
    const first = at + (slot - lane) * cols + lane;
    for (let col = 0; col < cols; col++) {
      f64[first + col * PANEL_ROWS] = row === PADDING ? Number.NaN : data[row * cols + col];
    }
  }
}

/** Training rows, arranged in wasm memory for exact searches of up to `maxCount` neighbours. */
export class NeighborSearch {
  readonly maxCount: number;
  readonly #method: Method;
  readonly #cols: number;
  readonly #panelCount: number;
  /** Tells a workspace's kernel where the index lies. All workspaces begin at one address. */
  readonly #locate: (exports: Exports) => void;
  /** The workspace that holds the index, or a copy of the index to put in a borrowed one. */
  readonly #home: Workspace<Exports> | Uint8Array;

  constructor(matrix: MatrixData, algorithm: Algorithm, metric: Metric, maxCount: number) {
    const { cols } = matrix;
    const method = methodFor(algorithm, matrix);
    const { order, regions } = layoutFor(method, matrix, maxCount);
    const workspace = kernel.acquire();
    const { exports } = workspace;
    const panels = workspace.allocate(order.length * cols * 8);
    packPanels(matrix, order, workspace.f64, panels / 8);
    const rowIds = workspace.put(order);
    exports.useRows(cols, metric === "manhattan", panels, rowIds);
    const regionBytes = exports.regionBytes();
    const regionCount = regions.length;
    const records = workspace.allocate(regionCount * regionBytes);
    regions.forEach(({ start, end, child }, index) => {
      const at = (records + index * regionBytes) / 4;
      workspace.i32[at] = start / PANEL_ROWS;
      workspace.i32[at + 1] = end / PANEL_ROWS;
      workspace.i32[at + 2] = child;
    });
    const tileCount = method === "cells" ? order.length / TILE_ROWS : 0;
    const tiles = workspace.allocate(tileCount * exports.tileBytes());
    const centre = workspace.allocate(cols * 8);

    this.maxCount = maxCount;
    this.#method = method;
    this.#cols = cols;
    this.#panelCount = order.length / PANEL_ROWS;
    this.#locate = ({ useRows, useRegions, useTiles }): void => {
      useRows(cols, metric === "manhattan", panels, rowIds);
      useRegions(regionCount, records);
      useTiles(tiles);
    };
    this.#locate(exports);
    if (method === "cells") exports.fitCells(centre);
    if (method === "kdTree") exports.fitBoxes();
    if (method === "ballTree") exports.fitBalls(centre);
    const isResident = centre - panels > RESIDENT_BYTES;
    this.#home = isResident ? workspace : workspace.u8.slice(panels, centre);
    if (!isResident) workspace.release();
  }

  /** Finds each query's `count` nearest rows. Euclidean distances come squared. */
  find(queries: MatrixData, count: number, read: BatchReader): void {
    const home = this.#home;
    if (home instanceof Uint8Array) {
      kernel.run((workspace) => {
        workspace.put(home);
        this.#locate(workspace.exports);
        this.#findIn(workspace, queries, count, read);
      });
      return;
    }
    const { top } = home;
    try {
      this.#findIn(home, queries, count, read);
    } finally {
      home.top = top;
    }
  }

  #findIn(
    workspace: Workspace<Exports>,
    { rows, data }: MatrixData,
    count: number,
    read: BatchReader,
  ): void {
    const { exports } = workspace;
    const cols = this.#cols;
    const batch = Math.min(
      rows,
      Math.max(MIN_BATCH_QUERIES, Math.floor(BATCH_NUMBERS / (cols + count))),
    );
    const points = workspace.allocate(batch * cols * 8);
    const distances = workspace.allocate(batch * count * 8);
    const nearest = workspace.allocate(batch * count * 4);
    const scratch = workspace.allocate(exports.cellScratchBytes(batch, CELL_ROWS));
    const { f64, i32 } = workspace;
    exports.useQueries(points);
    for (let first = 0; first < rows; first += batch) {
      const size = Math.min(batch, rows - first);
      f64.set(data.subarray(first * cols, (first + size) * cols), points / 8);
      exports.startNearest(size, count, distances, nearest);
      if (this.#method === "plain") exports.searchAll(size, this.#panelCount);
      else if (this.#method === "cells") exports.searchCells(size, scratch);
      else exports.searchTree(size, this.#method === "ballTree");
      exports.sortNearest(size);
      read(
        first,
        i32.subarray(nearest / 4, nearest / 4 + size * count),
        f64.subarray(distances / 8, distances / 8 + size * count),
      );
    }
  }
}
