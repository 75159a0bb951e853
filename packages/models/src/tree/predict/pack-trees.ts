// Copies trees and rows into a kernel's memory, in the layout that `packed.as.ts` describes.
import type { Features } from "../../data/features.js";
import { nodeCount, type Tree, totalNodeCount } from "../format/tree.js";
import {
  ENTRY_BYTES,
  GROUP_ROWS,
  NODE_BYTES,
  ROOT_BYTES,
  SLOT_RECORD_BYTES,
  type Workspace,
} from "./predict.wasm.js";

/** A column has a key for each way to read it: as numbers or categories, and with missing values either way. */
const KEYS_A_COLUMN = 4;
/**
 * The table is copied in pieces of about this size, which stay in the cache until they are laid out.
 * Columns take a call each, so their pieces are larger.
 */
const PIECE_BYTES = { byRow: 16 * 1024, byColumn: 256 * 1024 };

export interface Sweep {
  readonly plan: number;
  readonly planeCount: number;
}

export interface PackedTrees {
  readonly workspace: Workspace;
  readonly roots: number;
  readonly treeCount: number;
  readonly nodes: number;
  readonly nodeCount: number;
  readonly withSets: boolean;
  /** What a packed row holds. */
  readonly slots: number;
  readonly slotCount: number;
  /** The workspace is in use up to here for as long as they are packed. */
  end: number;
  /** In calls large enough for a sweep. */
  rowsAsked: number;
  /** Null for trees that must be walked. */
  sweep?: Sweep | null;
}

/** Rows to walk trees with. They have `byColumn`, or else `data`. */
export interface Rows extends Pick<Features, "rows" | "cols" | "byColumn" | "mayHaveMissing"> {
  readonly data?: Float64Array;
  /** For each column whose codes stand for bins: its index, the number of codes, and each one's bin. */
  readonly lookups?: readonly number[];
}

export function pack(
  trees: readonly Tree[],
  { cols, mayHaveMissing }: Rows,
  workspace: Workspace,
): PackedTrees {
  const { exports } = workspace;
  const total = totalNodeCount(trees);
  const entryTotal = trees.reduce((sum, { values }) => sum + values.length, 0);
  const roots = workspace.reserve(trees.length, ROOT_BYTES);
  const nodes = workspace.allocate(total * NODE_BYTES);
  const slots = workspace.allocate(Math.min(total, cols * KEYS_A_COLUMN) * SLOT_RECORD_BYTES);
  const slotByKey = workspace.allocateZeros(cols * KEYS_A_COLUMN * 4);
  exports.startPacking(roots, nodes, workspace.allocate(entryTotal * ENTRY_BYTES));
  let slotCount = 0;
  let withSets = false;
  for (const tree of trees) {
    const { values, sets } = tree;
    const setsAt = sets.length > 0 ? workspace.put(sets) : 0;
    withSets ||= sets.length > 0;
    const { top } = workspace;
    slotCount = exports.packNodes(
      workspace.put(tree.nodes),
      workspace.put(tree.thresholds),
      workspace.put(tree.covers),
      nodeCount(tree),
      exports.packEntries(workspace.put(tree.outputs), workspace.put(values), values.length),
      setsAt,
      sets.length,
      slots,
      slotByKey,
      mayHaveMissing,
    );
    workspace.top = top;
  }
  return {
    workspace,
    roots,
    treeCount: trees.length,
    nodes,
    nodeCount: total,
    withSets,
    slots,
    slotCount,
    end: workspace.top,
    rowsAsked: 0,
  };
}

/** Reserves room for this many rows. `load` lays out the next ones there, from `start` to `end`. */
export function rowBuffer(
  { workspace, slots, slotCount }: PackedTrees,
  X: Rows,
  capacity: number,
): { address: number; load(start: number, end: number): void } {
  const { rows, cols, byColumn, lookups } = X;
  const address = workspace.allocate((capacity + GROUP_ROWS) * slotCount * 8);
  const pieceBytes = byColumn ? PIECE_BYTES.byColumn : PIECE_BYTES.byRow;
  const pieceRows = Math.min(rows, GROUP_ROWS * Math.ceil(pieceBytes / (GROUP_ROWS * cols * 8)));
  // Rows are read in pairs, so there may be one more.
  const piece = workspace.allocate((pieceRows + 1) * cols * 8);
  const rowBytes = byColumn ? 8 : cols * 8;
  const colBytes = byColumn ? (pieceRows + 1) * 8 : 8;
  const bins = lookups ? workspace.put(new Float64Array(lookups)) : 0;
  const { exports } = workspace;
  let from = 0;
  let to = 0;
  function copyNextPiece(): void {
    from = to;
    to = Math.min(rows, from + pieceRows);
    const { f64 } = workspace;
    if (!byColumn) f64.set((X.data as Float64Array).subarray(from * cols, to * cols), piece / 8);
    for (let col = 0; byColumn && col < cols; col++)
      f64.set(byColumn[col].subarray(from, to), (piece + col * colBytes) / 8);
    if (lookups)
      exports.lookUpCodes(piece, rowBytes, colBytes, to - from, bins, bins + lookups.length * 8);
  }
  return {
    address,
    load(start, end) {
      for (let first = start; first < end; first = to) {
        if (first === to) copyNextPiece();
        const cells = piece + (first - from) * rowBytes;
        const count = Math.min(end, to) - first;
        const target = address + (first - start) * slotCount * 8;
        exports.fillSlots(cells, rowBytes, colBytes, count, slots, slotCount, target);
      }
    },
  };
}
