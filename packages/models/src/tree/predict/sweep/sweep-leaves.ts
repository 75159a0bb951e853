import type { Matrix } from "@sepal/linalg";
import type { Tree } from "../../format/tree.js";
import type { Rows } from "../pack-trees.js";
import { planSweep, type SweepPlan } from "./plan.js";
import { BLOCK_ROWS, kernel } from "./sweep.wasm.js";

/** Fewer rows than this are walked in the time that planning takes. */
const ROWS_WORTH_A_PLAN = 1024;

const plans = new WeakMap<readonly Tree[], SweepPlan | null>();

/** A plan for the trees, if sweeping them is the quicker way through this many rows. */
export function sweepFor(trees: readonly Tree[], rows: number): SweepPlan | null {
  if (rows >= ROWS_WORTH_A_PLAN && !plans.has(trees)) plans.set(trees, planSweep(trees));
  return rows >= BLOCK_ROWS / 2 ? (plans.get(trees) ?? null) : null;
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
