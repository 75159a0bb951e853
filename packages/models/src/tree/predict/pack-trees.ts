// Copies trees and rows into a kernel's memory, in the layout that `packed.as.ts` describes.
import type { Features } from "../../data/features.js";
import {
  entryCount,
  featureOf,
  firstEntry,
  isCategorical,
  isLeaf,
  leftChild,
  nodeCount,
  SET_WORDS,
  sendsMissingRight,
  type Tree,
  totalNodeCount,
} from "../format/tree.js";
import {
  CATEGORICAL,
  ENTRY_BYTES,
  GROUP_ROWS,
  NODE_BYTES,
  ROOT_BYTES,
  type Workspace,
} from "./predict.wasm.js";

const NAN_HIGH_WORD = 0x7ff80000;
const MOST_SURE_STEPS = 32;
/** The table is copied in pieces of about this size, which stay in the cache until they are laid out. */
const PIECE_BYTES = 16 * 1024;

export interface PackedTrees {
  readonly workspace: Workspace;
  readonly roots: number;
  readonly nodes: number;
  readonly withSets: boolean;
  /** What a packed row holds: for each slot, `feature << 1 | missingRight`. Unused columns have none. */
  readonly slots: number;
  readonly slotCount: number;
}

/** Rows to walk trees with. With no missing values, one slot serves a column whichever way they go. */
export type Rows = Pick<Features, "rows" | "cols" | "data" | "mayHaveMissing">;

function packEntries({ f64, i32 }: Workspace, { outputs, values }: Tree, address: number): void {
  for (let entry = 0, word = address / 4; entry < values.length; entry++, word += 4) {
    f64[word / 2] = values[entry];
    i32[word + 2] = outputs[entry] * 8;
    i32[word + 3] = 1;
  }
}

export function pack(
  trees: readonly Tree[],
  mayHaveMissing: boolean,
  workspace: Workspace,
): PackedTrees {
  const roots = workspace.allocate(trees.length * ROOT_BYTES);
  const nodes = workspace.allocate(totalNodeCount(trees) * NODE_BYTES);
  const entryTotal = trees.reduce((total, { values }) => total + values.length, 0);
  let entries = workspace.allocate(entryTotal * ENTRY_BYTES);
  const slots: number[] = [];
  const slotOf: number[] = [];
  let root = nodes;
  trees.forEach((tree, index) => {
    const sets = tree.sets.length > 0 ? workspace.put(tree.sets) : 0;
    const { f64, i32 } = workspace;
    packEntries(workspace, tree, entries);
    // Each row counts once at every split on its path.
    let weightedDepth = 0;
    for (let node = 0, word = root / 4; node < nodeCount(tree); node++, word += 4) {
      if (isLeaf(tree, node)) {
        const first = entries + firstEntry(tree, node) * ENTRY_BYTES;
        i32[word] = first;
        i32[word + 1] = NAN_HIGH_WORD;
        i32[word + 2] = 0;
        i32[word + 3] = word * 4;
        i32[(first + entryCount(tree, node) * ENTRY_BYTES) / 4 - 1] = 0;
        continue;
      }
      weightedDepth += tree.covers[node];
      const key =
        (featureOf(tree, node) << 1) | Number(mayHaveMissing && sendsMissingRight(tree, node));
      slotOf[key] ??= slots.push(key) - 1;
      const categorical = isCategorical(tree, node);
      if (categorical) {
        const firstWord = tree.thresholds[node] * SET_WORDS;
        i32[word] = sets + firstWord * 4;
        i32[word + 1] = (tree.sets.length - firstWord) * 32;
      } else f64[word / 2] = tree.thresholds[node];
      i32[word + 2] = slotOf[key] * GROUP_ROWS * 8 + (categorical ? CATEGORICAL : 0);
      i32[word + 3] = root + leftChild(tree, node) * NODE_BYTES;
    }
    i32[(roots + index * ROOT_BYTES) / 4] = root;
    // A file's covers may be anything, and a step too many is harmless.
    i32[(roots + index * ROOT_BYTES) / 4 + 1] = Math.min(
      Math.ceil(weightedDepth / tree.covers[0]),
      MOST_SURE_STEPS,
    );
    root += nodeCount(tree) * NODE_BYTES;
    entries += tree.values.length * ENTRY_BYTES;
  });
  return {
    workspace,
    roots,
    nodes,
    slots: workspace.put(new Int32Array(slots)),
    slotCount: slots.length,
    withSets: trees.some(({ sets }) => sets.length > 0),
  };
}

/** Reserves room for this many rows. `load` lays out some there, from `start` to `end`. */
export function rowBuffer(
  { workspace, slots, slotCount }: PackedTrees,
  { cols, data }: Rows,
  capacity: number,
): { address: number; load(start: number, end: number): void } {
  const address = workspace.allocate((capacity + GROUP_ROWS) * slotCount * 8);
  const pieceRows = Math.min(
    capacity,
    GROUP_ROWS * Math.ceil(PIECE_BYTES / (GROUP_ROWS * cols * 8)),
  );
  // Rows are read in pairs, so there may be one more.
  const piece = workspace.allocate((pieceRows + 1) * cols * 8);
  return {
    address,
    load(start, end) {
      for (let first = start; first < end; first += pieceRows) {
        const count = Math.min(pieceRows, end - first);
        workspace.f64.set(data.subarray(first * cols, (first + count) * cols), piece / 8);
        const target = address + (first - start) * slotCount * 8;
        workspace.exports.fillSlots(piece, cols, count, slots, slotCount, target);
      }
    },
  };
}
