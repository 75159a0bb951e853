import type { PackedTrees, Sweep } from "../pack-trees.js";
import { BLOCK_ROWS } from "../predict.wasm.js";

/** A plan takes as long as sweeping saves on this many rows, for each node of the average tree. */
const ROWS_WORTH_A_NODE = 4;
/** Ranking a row takes as long as walking a few trees. */
const FEWEST_TREES = 8;

function planSweep(packed: PackedTrees): Sweep | null {
  const { workspace, roots, treeCount, nodeCount, slots, slotCount } = packed;
  const { exports } = workspace;
  // Fewer than half of the nodes are splits.
  const thresholds = workspace.allocate((nodeCount / 2) * 8);
  const bytes = exports.surveyTrees(roots, treeCount, slots, slotCount, thresholds);
  if (bytes === 0) return null;
  const plan = workspace.allocate(bytes);
  packed.end = workspace.top;
  return { plan, planeCount: exports.planSweep(roots, treeCount, slots, slotCount, plan) };
}

/** A plan for the trees, if sweeping them is the quicker way through this many rows. */
export function sweepFor(packed: PackedTrees, rows: number): Sweep | null | undefined {
  if (rows < BLOCK_ROWS / 2 || packed.treeCount < FEWEST_TREES) return null;
  packed.rowsAsked += rows;
  const isWorthIt = packed.rowsAsked * packed.treeCount >= ROWS_WORTH_A_NODE * packed.nodeCount;
  if (packed.sweep === undefined && isWorthIt) packed.sweep = planSweep(packed);
  return packed.sweep;
}
