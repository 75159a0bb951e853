import type { Workspace } from "@sepal/linalg/kernel";
import type { Processor, Routine, Runner } from "../../runtime/job.js";
import { featureOf, isLeaf, nodeCount, type Tree, thresholdBetween } from "../format/tree.js";
import { allocateTree, takeTree } from "../format/tree-buffers.js";
import type { GrowthLimits } from "../tree-options.js";
import { type Exports, kernel } from "./grow.wasm.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 4e6;
const SHALLOW_DEPTH = 4;
const FEW_ROWS = 4_000;
/** Columns for each one that is drawn, past which a row is mostly fetched in vain. */
const SPARSE_USE = 10;
const COLUMNS_AT_ONCE = 8;

interface GrowthPlan extends GrowthLimits {
  readonly values: Float64Array;
  /** With ranks every cut is tried. Without them, cuts are drawn at random. */
  readonly ranks?: Int32Array;
  readonly labels: Int32Array;
  readonly weights?: Float64Array;
  readonly classCount: number;
  /** Rows drawn with replacement for each tree, or 0 to take each row once. */
  readonly drawCount: number;
  readonly listsOutOfBag: boolean;
}

export interface GrownTree {
  readonly tree: Tree;
  /** For each column, the fall in impurity at its splits. */
  readonly gains: Float64Array;
  readonly outOfBag?: Int32Array;
}

/**
 * Large nodes read a column quickest when it lies in one piece. Small ones, of which deep trees
 * consist, fetch less from whole rows, unless they use few of a row's cells.
 */
function placeTable(
  workspace: Workspace<Exports>,
  { values, ranks, maxDepth, maxFeatures }: GrowthPlan,
  rows: number,
  cols: number,
): { cells: number; rowBytes: number; colBytes: number; copiesRows: boolean } {
  const copiesRows =
    maxDepth > SHALLOW_DEPTH && rows > FEW_ROWS && cols <= SPARSE_USE * maxFeatures;
  if (!ranks) return { cells: workspace.put(values), rowBytes: cols * 8, colBytes: 8, copiesRows };
  if (!copiesRows)
    return { cells: workspace.put(ranks), rowBytes: 4, colBytes: rows * 4, copiesRows };

  const cells = workspace.allocate(ranks.byteLength);
  const { top } = workspace;
  for (let first = 0; first < cols; first += COLUMNS_AT_ONCE) {
    const count = Math.min(COLUMNS_AT_ONCE, cols - first);
    const columns = workspace.put(ranks.subarray(first * rows, (first + count) * rows));
    workspace.exports.interleave(columns, count, rows, cells + first * 4, cols * 4);
    workspace.top = top;
  }
  return { cells, rowBytes: cols * 4, colBytes: 4, copiesRows };
}

/** A tree that is grown on ranks comes with two int32 in place of each threshold: the rows around it. */
function placeThresholds(tree: Tree, data: Float64Array, cols: number): void {
  const { thresholds } = tree;
  const neighbors = new Int32Array(thresholds.buffer, thresholds.byteOffset, 2 * thresholds.length);
  for (let node = 0; node < nodeCount(tree); node++) {
    if (isLeaf(tree, node)) continue;
    const col = featureOf(tree, node);
    const below = neighbors[2 * node];
    const above = neighbors[2 * node + 1];
    // A side of gaps only sends every value the other way.
    if (below < 0) thresholds[node] = Number.NEGATIVE_INFINITY;
    else if (above < 0) thresholds[node] = Number.MAX_VALUE;
    else thresholds[node] = thresholdBetween(data[below * cols + col], data[above * cols + col]);
  }
}

function openGrower(plan: GrowthPlan): Runner<number, GrownTree> {
  const { values, ranks, labels, weights } = plan;
  const rows = labels.length;
  const cols = values.length / rows;
  const workspace = kernel.acquire();
  const grower = workspace.exports;

  const at = allocateTree(workspace, Math.min(rows, 2 ** plan.maxDepth), rows);
  const gains = workspace.allocate(cols * 8);
  const labelsAt = workspace.put(labels);
  const weightsAt = weights ? workspace.put(weights) : 0;
  const layout = placeTable(workspace, plan, rows, cols);
  grower.plan(
    workspace.top,
    labelsAt,
    weightsAt,
    rows,
    cols,
    plan.classCount,
    plan.entropy,
    !ranks,
  );
  grower.planTable(layout.cells, rows, layout.rowBytes, layout.colBytes, layout.copiesRows);
  workspace.allocate(grower.reservedBytes());
  grower.writeTo(at.nodes, at.thresholds, at.covers, at.outputs, at.values, gains);
  grower.setLimits(plan.maxDepth, plan.minSamplesSplit, plan.minSamplesLeaf, plan.maxFeatures);

  function* run(seed: number): Routine<GrownTree> {
    grower.begin(seed, plan.drawCount);
    const outOfBag = plan.listsOutOfBag
      ? workspace.takeIntegers(at.outputs, grower.listUndrawn(rows, at.outputs))
      : undefined;
    while (!grower.grow(CELLS_BETWEEN_PAUSES)) yield;
    const tree = takeTree(workspace, at, grower.nodeCount(), grower.entryCount());
    if (ranks) placeThresholds(tree, values, cols);
    return { tree, gains: workspace.takeFloats(gains, cols), outOfBag };
  }
  return { run, close: () => workspace.release() };
}

/** Grows one tree for each seed. */
export const growProcessor: Processor<GrowthPlan, number, GrownTree> = {
  name: "grow",
  open: openGrower,
};
