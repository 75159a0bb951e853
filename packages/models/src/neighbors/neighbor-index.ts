import type { MatrixData } from "@sepal/linalg";
import type { Workspace } from "@sepal/linalg/kernel";
import type { Routine } from "../runtime/job.js";
import {
  cellLayout,
  type Layout,
  PADDING,
  plainLayout,
  ROWS_PER_PAUSE,
  TILE_ROWS,
  treeLayout,
} from "./layout.js";
import { type Exports, kernel } from "./search.wasm.js";

export type Algorithm = "auto" | "brute" | "kdTree" | "ballTree";
export type Metric = "euclidean" | "manhattan";

type Method = "plain" | "cells" | "kdTree" | "ballTree";

/** Training rows, arranged in wasm memory for exact searches of up to `maxCount` neighbours. */
export interface NeighborIndex {
  readonly maxCount: number;
  readonly method: Method;
  readonly panelCount: number;
  /** Tells a workspace's kernel where the index lies. All workspaces begin at one address. */
  readonly locate: (exports: Exports) => void;
  /** The workspace that holds the index, or a copy of the index to put in a borrowed one. */
  readonly home: Workspace<Exports> | Uint8Array;
}

const PANEL_ROWS = 4;
const LEAF_ROWS = 32;
export const CELL_ROWS = 2048;
/** Up to this many rows, looking at all of them is quicker than arranging them. */
const PLAIN_ROWS = 256;
/** Above this many columns, a tree rules out too little to beat the 16-bit pass. */
const TREE_COLUMNS = 6;
/** An index this large keeps its workspace. Browsers allow too few for every small one to do so. */
const RESIDENT_BYTES = 4 * 2 ** 20;

function methodFor(algorithm: Algorithm, { rows, cols }: MatrixData): Method {
  if (algorithm === "kdTree" || algorithm === "ballTree") return algorithm;
  if (rows <= PLAIN_ROWS) return "plain";
  return algorithm === "auto" && cols <= TREE_COLUMNS ? "kdTree" : "cells";
}

function* layoutFor(method: Method, matrix: MatrixData, count: number): Routine<Layout> {
  if (method === "plain") return plainLayout(matrix);
  if (method === "cells") return yield* cellLayout(matrix, count, CELL_ROWS);
  return yield* treeLayout(matrix, count, LEAF_ROWS);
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

export function* buildIndex(
  matrix: MatrixData,
  algorithm: Algorithm,
  metric: Metric,
  maxCount: number,
): Routine<NeighborIndex> {
  const { cols } = matrix;
  const method = methodFor(algorithm, matrix);
  const { order, regions } = yield* layoutFor(method, matrix, maxCount);
  const workspace = kernel.acquire();
  const { exports } = workspace;
  const panels = workspace.allocate(order.length * cols * 8);
  for (let slot = 0; slot < order.length; slot += ROWS_PER_PAUSE) {
    const part =
      order.length > ROWS_PER_PAUSE ? order.subarray(slot, slot + ROWS_PER_PAUSE) : order;
    packPanels(matrix, part, workspace.f64, panels / 8 + slot * cols);
    yield;
  }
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

  const locate = ({ useRows, useRegions, useTiles }: Exports): void => {
    useRows(cols, metric === "manhattan", panels, rowIds);
    useRegions(regionCount, records);
    useTiles(tiles);
  };
  locate(exports);
  for (let cell = 0; method === "cells" && cell < regionCount; cell++) {
    exports.fitCell(cell, centre);
    yield;
  }
  if (method === "kdTree") exports.fitBoxes();
  if (method === "ballTree") exports.fitBalls(centre);
  const isResident = centre - panels > RESIDENT_BYTES;
  const home = isResident ? workspace : workspace.u8.slice(panels, centre);
  if (!isResident) workspace.release();
  return { maxCount, method, panelCount: order.length / PANEL_ROWS, locate, home };
}
