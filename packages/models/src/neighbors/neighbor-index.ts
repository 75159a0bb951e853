import type { MatrixData } from "@sepal/linalg";
import type { Routine } from "../runtime/job.js";
import {
  cellLayout,
  type Layout,
  PADDING,
  plainLayout,
  ROWS_PER_PAUSE,
  treeLayout,
} from "./layout.js";
import {
  kernel,
  PANEL_ROWS,
  REGION_CHILD,
  REGION_END,
  REGION_START,
  type Settings,
  TILE_ROWS,
  type Workspace,
} from "./search.wasm.js";

export type Algorithm = "auto" | "brute" | "kdTree" | "ballTree";
export type Metric = "euclidean" | "manhattan";

type Method = "plain" | "cells" | "kdTree" | "ballTree";

/** Training rows, arranged in wasm memory for exact searches of up to `maxCount` neighbours. */
export interface NeighborIndex {
  readonly maxCount: number;
  readonly method: Method;
  readonly panelCount: number;
  /** Where the index lies. All workspaces begin at one address. */
  readonly settings: Settings;
  /** The workspace that holds the index, or a copy of the index to put in a borrowed one. */
  readonly home: Workspace | Uint8Array;
}

const LEAF_ROWS = 32;
export const CELL_ROWS = 2048;
/** Up to this many rows, looking at all of them is quicker than arranging them. */
const PLAIN_ROWS = 256;
/** Above this many columns, a tree rules out too little to beat the 16-bit pass. */
const TREE_COLUMNS = 6;
/** An index this large keeps its workspace. Browsers allow too few for every small one to do so. */
const RESIDENT_BYTES = 4 * 2 ** 20;

const NO_SEARCH = {
  queries: 0,
  neighbourCount: 0,
  distances: 0,
  nearest: 0,
  homes: 0,
  groupCodes: 0,
  scores: 0,
};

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
  const regionBytes = exports.regionBytes(cols);
  const regionCount = regions.length;
  const records = workspace.allocate(regionCount * regionBytes);
  regions.forEach(({ start, end, child }, index) => {
    const at = records + index * regionBytes;
    workspace.i32[(at + REGION_START) / 4] = start / PANEL_ROWS;
    workspace.i32[(at + REGION_END) / 4] = end / PANEL_ROWS;
    workspace.i32[(at + REGION_CHILD) / 4] = child;
  });
  const tileCount = method === "cells" ? order.length / TILE_ROWS : 0;
  const tiles = workspace.allocate(tileCount * exports.tileBytes(cols));
  const centre = workspace.allocate(cols * 8);

  const manhattan = metric === "manhattan";
  const settings = {
    cols,
    manhattan,
    panels,
    rowIds,
    regions: records,
    regionCount,
    tiles,
    ...NO_SEARCH,
  };
  workspace.configure(settings);
  for (let cell = 0; method === "cells" && cell < regionCount; cell++) {
    exports.fitCell(cell, centre);
    yield;
  }
  if (method === "kdTree") exports.fitBoxes();
  if (method === "ballTree") exports.fitBalls(centre);
  const isResident = centre - panels > RESIDENT_BYTES;
  const home = isResident ? workspace : workspace.u8.slice(panels, centre);
  if (!isResident) workspace.release();
  return { maxCount, method, panelCount: order.length / PANEL_ROWS, settings, home };
}
