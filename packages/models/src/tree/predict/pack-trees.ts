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
  type Workspace,
} from "./predict.wasm.js";

const NAN_HIGH_WORD = 0x7ff80000;

export interface PackedTrees {
  readonly workspace: Workspace;
  readonly roots: number;
  readonly nodes: number;
  readonly withSets: boolean;
  /** What a packed row holds: for each slot, `feature << 1 | missingRight`. Unused columns have none. */
  readonly slots: readonly number[];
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
  const roots = workspace.allocate(trees.length * 4);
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
    i32[roots / 4 + index] = root;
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
    root += nodeCount(tree) * NODE_BYTES;
    entries += tree.values.length * ENTRY_BYTES;
  });
  return { workspace, roots, nodes, slots, withSets: trees.some(({ sets }) => sets.length > 0) };
}

/** Reserves room for the slots of this many rows. */
export function allocateRows({ workspace, slots }: PackedTrees, count: number): number {
  return workspace.allocate((count + GROUP_ROWS) * slots.length * 8);
}

/** Writes the slots of rows `start` to `end` at an address. */
export function packRows(
  { workspace: { f64 }, slots }: PackedTrees,
  { cols, data }: Rows,
  start: number,
  end: number,
  address: number,
): void {
  for (let first = start, at = address / 8; first < end; first += GROUP_ROWS) {
    const members = Math.min(GROUP_ROWS, end - first);
    for (let slot = 0; slot < slots.length; slot++, at += GROUP_ROWS) {
      const missing = slots[slot] & 1 ? Number.POSITIVE_INFINITY : Number.NaN;
      for (
        let member = 0, cell = first * cols + (slots[slot] >> 1);
        member < members;
        member++, cell += cols
      ) {
        f64[at + member] = Number.isNaN(data[cell]) ? missing : data[cell];
      }
    }
  }
}
