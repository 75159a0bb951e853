import type { Matrix } from "@sepal/linalg";
import { type Tree, totalNodeCount } from "../../format/tree.js";
import type { Rows } from "../pack-trees.js";
import { planSweep, type SweepPlan } from "./plan.js";
import { BLOCK_ROWS, kernel } from "./sweep.wasm.js";

/** A first plan takes as long as walking this many rows, or this many for each node of the average tree. */
const ROWS_WORTH_A_PLAN = { least: 16_384, perNode: 16 };
/** Ranking a row takes as long as walking a few trees. */
const FEWEST_TREES = 8;

/** For some trees, their plan, or how many rows they have been asked for without one. */
const plans = new WeakMap<readonly Tree[], SweepPlan | null | number>();

/** A plan for the trees, if sweeping them is the quicker way through this many rows. */
export function sweepFor(trees: readonly Tree[], rows: number): SweepPlan | null {
  if (rows < BLOCK_ROWS / 2 || trees.length < FEWEST_TREES) return null;
  const size = totalNodeCount(trees) / trees.length;
  // Each call copies the plan.
  if (rows < size / 8) return null;
  let plan = plans.has(trees) ? (plans.get(trees) as SweepPlan | null | number) : 0;
  if (typeof plan === "number") {
    const { least, perNode } = ROWS_WORTH_A_PLAN;
    plan = plan + rows < Math.max(least, perNode * size) ? plan + rows : planSweep(trees);
    plans.set(trees, plan);
  }
  return typeof plan === "number" ? null : plan;
}

/** Writes each row's sums. They have the same bits as those of a walk. */
export function sweepLeaves(plan: SweepPlan, { rows, cols, data }: Rows, result: Matrix): void {
  const outputCount = result.cols;
  kernel.run((workspace) => {
    const block = workspace.reserve(BLOCK_ROWS, cols * 8);
    const sums = workspace.reserve(outputCount, BLOCK_ROWS * 8);
    workspace.configure({
      cols,
      outputCount,
      inputCount: plan.inputCount,
      treeCount: plan.treeCount,
      inputs: workspace.put(plan.inputs),
      thresholds: workspace.put(plan.thresholds),
      trees: workspace.put(plan.trees),
      sets: workspace.put(plan.sets),
      leafValues: workspace.put(plan.leafValues),
      rows: block,
      ranks: workspace.reserve(BLOCK_ROWS, 2),
      planes: workspace.reserve(plan.planeCount, BLOCK_ROWS),
      leaves: workspace.allocate(BLOCK_ROWS),
      sums,
    });
    const { f64 } = workspace;
    const target = result.data;
    for (let start = 0; start < rows; start += BLOCK_ROWS) {
      // A short block is filled up by whatever was there, whose sums are not read.
      const count = Math.min(BLOCK_ROWS, rows - start);
      f64.set(data.subarray(start * cols, (start + count) * cols), block / 8);
      workspace.exports.sweepBlock();
      for (let output = 0; output < outputCount; output++) {
        const from = sums / 8 + output * BLOCK_ROWS;
        for (let row = 0; row < count; row++)
          target[(start + row) * outputCount + output] = f64[from + row];
      }
    }
  });
}
