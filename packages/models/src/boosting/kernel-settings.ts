// Turns options into the kernel's limits, and lays out its memory.
import { countOf } from "@sepal/linalg/options";
import { SET_WORDS } from "../tree/format/tree.js";
import { allocateTree, type TreeBuffers } from "../tree/format/tree-buffers.js";
import { featureCount, type MaxFeatures } from "../tree/tree-options.js";
import {
  CELL_BYTES,
  COLUMN_BYTES,
  GROUP,
  LEAF_BYTES,
  PINBALL,
  POISSON,
  type Settings,
  SQUARED,
  type Workspace,
} from "./boost.wasm.js";
import type { Objective } from "./objective.js";
import type { BoostingOptions } from "./options.js";
import type { Samples } from "./sample.js";

/** Past this, leaves do without a histogram of their own, and their children take longer. */
const HISTOGRAM_BYTES = 128 * 2 ** 20;

function even(count: number): number {
  return count + (count % 2);
}

/** A fraction rounds up, as in scikit-learn's boosting, where its forests round down. */
function columnCount(size: MaxFeatures, cols: number): number {
  return featureCount(typeof size === "number" ? countOf(size, cols, Math.ceil) : size, cols);
}

/** Whether a score is the prediction itself, and not its logit or logarithm. */
export function scoresValues({ loss }: Objective): boolean {
  return loss === SQUARED || loss === PINBALL;
}

/** Allocates all that a fit needs, for columns that have `binTotal` bins among them. */
export function allocateSettings(
  workspace: Workspace,
  { training, heldOut }: Samples,
  objective: Objective,
  options: Required<BoostingOptions>,
  binTotal: number,
): Settings & TreeBuffers & { readonly outputCount: number } {
  const { cols } = training.features;
  const trainingCount = training.rows.length;
  const heldOutStart = even(trainingCount);
  const rows = heldOutStart + even(heldOut.rows.length);
  const outputCount = objective.start.length;

  const minLeaf = Math.min(rows, countOf(options.minSamplesLeaf, trainingCount, Math.ceil));
  const maxDepth = Math.min(rows, options.maxDepth ?? rows);
  const reachable = Math.min(2 ** maxDepth, Math.ceil(trainingCount / minLeaf));
  const maxLeaves = Math.min(reachable, options.maxLeafNodes ?? reachable);
  const columnsPerTree = columnCount(options.maxFeaturesPerTree, cols);
  const affordable = Math.floor(HISTOGRAM_BYTES / (binTotal * CELL_BYTES));
  const histogramCount = Math.max(2, Math.min(maxLeaves + 2, affordable));
  // The Poisson loss is the one whose hessians grow with the target.
  const hessianScale = training.weightUnit * (objective.loss === POISSON ? objective.scale : 1);
  const scores = workspace.reserve(outputCount * rows, 8);

  return {
    trainingCount,
    heldOutStart,
    heldOutCount: heldOut.rows.length,
    rows,
    cols,
    outputCount,
    loss: objective.loss,
    quantile: objective.quantile ?? 0,
    learningRate: options.learningRate,
    maxStep: (scoresValues(objective) ? null : options.maxStep) ?? Number.POSITIVE_INFINITY,
    l2: options.l2Regularization && options.l2Regularization / hessianScale,
    randomCuts: options.extraTrees,
    subsample: options.subsample,
    columnsPerTree,
    columnsPerSplit: columnCount(options.maxFeatures, columnsPerTree),
    minLeaf,
    maxDepth,
    maxLeaves,
    bestFirst: maxLeaves < reachable,
    histogramCount,
    targets: workspace.allocateZeros(rows * 8),
    weights: workspace.allocateZeros(rows * 8),
    totalWeight: training.weights?.reduce((sum, weight) => sum + weight) ?? trainingCount,
    scores,
    predictions: scoresValues(objective) ? scores : workspace.reserve(outputCount * rows, 8),
    gradients: workspace.reserve(heldOutStart, CELL_BYTES),
    columns: workspace.reserve(cols, COLUMN_BYTES),
    bins: workspace.reserve(cols, rows),
    drawn: workspace.reserve(cols, 4),
    bundled: workspace.reserve(cols, 4),
    bundleStarts: workspace.reserve(cols + 1, 4),
    bundleCodes: workspace.reserve(GROUP, heldOutStart),
    groups: workspace.reserve(Math.ceil(columnsPerTree / GROUP) * GROUP, heldOutStart),
    roundRows: workspace.reserve(rows, 4),
    treeRows: workspace.reserve(rows, 4),
    spareRows: workspace.reserve(rows, 4),
    leaves: workspace.reserve(maxLeaves, LEAF_BYTES),
    candidates: workspace.reserve(maxLeaves, 4),
    histograms: workspace.reserve(histogramCount * binTotal, CELL_BYTES),
    freeHistograms: workspace.reserve(histogramCount, 4),
    ...allocateTree(workspace, maxLeaves, maxLeaves, maxLeaves * SET_WORDS),
    gains: workspace.allocateZeros(cols * 8),
  };
}
