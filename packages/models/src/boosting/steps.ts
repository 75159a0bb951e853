// The parts of a fit that threads share out. Most take a shard's number.
import type { WorkspaceHandle } from "@sepal/linalg/kernel";
import type { Steps, TeamWork } from "../runtime/team.js";
import { weightedQuantile } from "../statistics/quantile.js";
import { binColumn } from "./binning.js";
import { kernel, type Workspace } from "./boost.wasm.js";
import type { Layout } from "./layout.js";

export type StepName =
  | "binColumn"
  | "countTies"
  | "measureGradients"
  | "fillRoot"
  | "fillLeaves"
  | "searchColumns"
  | "refitLeaf"
  | "addTree"
  | "updatePredictions"
  | "measureLoss";

/** The pinball loss has no curvature, so a leaf takes its residuals' quantile (Friedman, 2001). */
function refitLeaf({ f64, exports }: Workspace, layout: Layout, leaf: number): void {
  const { learningRate, quantile, values, heldOutStart } = layout.settings;
  const count = exports.rowCountOf(leaf);
  const at = exports.gatherResiduals(leaf) / 8;
  const weightsAt = at + heldOutStart;
  const weights = layout.isWeighted ? f64.subarray(weightsAt, weightsAt + count) : undefined;
  f64[values / 8 + leaf] =
    count && learningRate * weightedQuantile(f64.subarray(at, at + count), quantile, weights);
}

export function stepsOf(workspace: Workspace, layout: Layout): Steps<StepName> {
  const { exports } = workspace;
  return {
    binColumn: (col) => binColumn(workspace, layout, col),
    countTies: exports.countTies,
    measureGradients: exports.measureGradients,
    fillRoot: exports.fillRoot,
    fillLeaves: exports.fillLeaves,
    searchColumns: exports.searchColumns,
    refitLeaf: (leaf) => refitLeaf(workspace, layout, leaf),
    addTree: exports.addTree,
    updatePredictions: exports.updatePredictions,
    measureLoss: exports.measureLoss,
  };
}

export const boostingWork: TeamWork<{ handle: WorkspaceHandle; layout: Layout }, StepName> = {
  name: "boost",
  open: ({ handle, layout }) => stepsOf(kernel.attach(handle), layout),
};
