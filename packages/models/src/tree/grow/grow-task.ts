import type { Routine, Task, TaskRunner } from "../../contract/routine.js";
import { NO_SETS, type Tree } from "../tree.js";
import type { GrowthLimits } from "../tree-options.js";
import { kernel } from "./grow.wasm.js";

/** About 10 ms of growing. */
const CELLS_BETWEEN_PAUSES = 4e6;

export interface GrowthPlan extends GrowthLimits {
  /** Ranks, to try every cut, or values, to draw cuts at random. Row after row. */
  readonly table: Int32Array | Float64Array;
  readonly labels: Int32Array;
  readonly weights?: Float64Array;
  readonly classCount: number;
  /** Rows drawn with replacement for each tree, or 0 to take each row once. */
  readonly drawCount: number;
  readonly listsOutOfBag: boolean;
}

export interface GrownTree {
  /** If grown on ranks, each split's threshold holds two int32: the rows on either side of it. */
  readonly tree: Tree;
  /** For each column, the fall in impurity at its splits. */
  readonly gains: Float64Array;
  readonly outOfBag?: Int32Array;
}

function openGrower(plan: GrowthPlan): TaskRunner<number, GrownTree> {
  const { table, labels, weights } = plan;
  const rows = labels.length;
  const cols = table.length / rows;
  const workspace = kernel.acquire();
  const grower = workspace.exports;

  const maxLeaves = Math.min(rows, 2 ** plan.maxDepth);
  const nodes = workspace.allocate(2 * maxLeaves * 8);
  const thresholds = workspace.allocate(2 * maxLeaves * 8);
  const covers = workspace.allocate(2 * maxLeaves * 8);
  const outputs = workspace.allocate(rows * 4);
  const values = workspace.allocate(rows * 8);
  const gains = workspace.allocate(cols * 8);
  const tableAt = workspace.put(table);
  const labelsAt = workspace.put(labels);
  const weightsAt = weights ? workspace.put(weights) : 0;
  const randomCuts = table instanceof Float64Array;
  workspace.allocate(
    grower.plan(
      workspace.top,
      tableAt,
      labelsAt,
      weightsAt,
      rows,
      cols,
      plan.classCount,
      plan.entropy,
      randomCuts,
    ),
  );
  grower.writeTo(nodes, thresholds, covers, outputs, values, gains);
  grower.setLimits(plan.maxDepth, plan.minSamplesSplit, plan.minSamplesLeaf, plan.maxFeatures);

  function* run(seed: number): Routine<GrownTree> {
    grower.begin(seed, plan.drawCount);
    const outOfBag = plan.listsOutOfBag
      ? workspace.takeIntegers(outputs, grower.listUndrawn(rows, outputs))
      : undefined;
    while (!grower.grow(CELLS_BETWEEN_PAUSES)) yield;
    const tree = {
      nodes: workspace.takeIntegers(nodes, 2 * grower.nodeCount()),
      thresholds: workspace.takeFloats(thresholds, grower.nodeCount()),
      covers: workspace.takeFloats(covers, grower.nodeCount()),
      outputs: workspace.takeIntegers(outputs, grower.entryCount()),
      values: workspace.takeFloats(values, grower.entryCount()),
      sets: NO_SETS,
    };
    return { tree, gains: workspace.takeFloats(gains, cols), outOfBag };
  }
  return { run, close: () => workspace.release() };
}

/** Grows one tree for each seed. */
export const growTask: Task<GrowthPlan, number, GrownTree> = { name: "grow", open: openGrower };
