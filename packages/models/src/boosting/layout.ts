// Turns options into the kernel's settings, and lays out its memory.
import { SET_WORDS } from "../tree/format/tree.js";
import { allocateTree, type TreeBuffers } from "../tree/format/tree-buffers.js";
import {
  BLOCK_ROWS,
  CELL_BYTES,
  COLUMN_BYTES,
  GROUP,
  LEAF_BYTES,
  MAX_BINS,
  PINBALL,
  POISSON,
  SCRATCH_BYTES,
  type Settings,
  SQUARED,
  STRETCH_BYTES,
  type Workspace,
} from "./boost.wasm.js";
import type { Objective } from "./objective.js";
import type { BoostingOptions } from "./options.js";
import type { Samples } from "./sample.js";
import { treeLimits } from "./tree-limits.js";

/** More rows than this place a column's quantiles no better. */
export const BINNING_ROWS = 200_000;
/** A column's edges lie after their count. */
export const EDGE_SLOTS = MAX_BINS + 1;
/** Past this, leaves do without a histogram of their own, and their children take longer. */
const HISTOGRAM_BYTES = 128 * 2 ** 20;

/** The columns of a row that one cache line holds. */
const BATCH_COLUMNS = 8;

/** Where all of a fit lies in a workspace. It is plain data, which helpers are sent. */
export interface Layout {
  /** Without the histograms, whose size the bins decide. */
  readonly settings: Settings & TreeBuffers;
  /** Columns are binned a few at a time, in memory that the rounds use afterwards. */
  readonly batch: Readonly<
    Record<"width" | "maxBins" | "values" | "edges" | "someRows" | "sorted", number>
  >;
  readonly isWeighted: boolean;
}

function even(count: number): number {
  return count + (count % 2);
}

/** Whether a score is the prediction itself, and not its logit or logarithm. */
export function scoresValues({ loss }: Objective): boolean {
  return loss === SQUARED || loss === PINBALL;
}

/** Allocates all that a fit needs but its histograms. */
export function allocateLayout(
  workspace: Workspace,
  { training, heldOut }: Samples,
  objective: Objective,
  options: Required<BoostingOptions>,
  shardCount: number,
): Layout {
  const { cols } = training.features;
  const trainingCount = training.rows.length;
  const heldOutStart = even(trainingCount);
  const rows = heldOutStart + even(heldOut.rows.length);
  const outputCount = objective.start.length;

  const limits = treeLimits(training, options);
  const { maxLeaves, columnsPerTree } = limits;
  // The Poisson loss is the one whose hessians grow with the target.
  const hessianScale = training.weightUnit * (objective.loss === POISSON ? objective.scale : 1);
  const blocks = Math.ceil(rows / BLOCK_ROWS);
  const shardRows = Math.ceil(blocks / shardCount) * BLOCK_ROWS;
  // Codes are written for 8 rows at a time.
  const groupRows = Math.ceil(trainingCount / 8) * 8;

  const kept = {
    scratch: workspace.allocateZeros(shardCount * SCRATCH_BYTES),
    columns: workspace.reserve(cols, COLUMN_BYTES),
    allColumns: workspace.reserve(cols, 4),
    bins: workspace.reserve(cols, rows + 2),
    gains: workspace.allocateZeros(cols * 8),
  };
  const { top } = workspace;
  const width = Math.min(cols, Math.ceil(BATCH_COLUMNS / shardCount) * shardCount);
  const batch = {
    width,
    maxBins: options.maxBins,
    values: workspace.reserve(width * rows, 8),
    edges: workspace.reserve(width * EDGE_SLOTS, 8),
    someRows: workspace.reserve(Math.min(rows, BINNING_ROWS), 4),
    sorted: workspace.reserve(shardCount * Math.min(trainingCount, BINNING_ROWS), 8),
  };
  workspace.top = top;

  const scores = workspace.reserve(outputCount * rows, 8);
  const settings = {
    ...kept,
    shardCount,
    shardRows,
    groupRows,
    trainingCount,
    heldOutStart,
    heldOutCount: heldOut.rows.length,
    rows,
    cols,
    outputCount,
    firstOutput: objective.baseline.length - outputCount,
    loss: objective.loss,
    quantile: objective.quantile ?? 0,
    learningRate: options.learningRate,
    maxStep: (scoresValues(objective) ? null : options.maxStep) ?? Number.POSITIVE_INFINITY,
    l2: options.l2Regularization && options.l2Regularization / hessianScale,
    randomCuts: options.extraTrees,
    subsample: options.subsample,
    ...limits,
    targets: workspace.reserve(rows, 8),
    weights: workspace.reserve(rows, 8),
    totalWeight: training.weights?.reduce((sum, weight) => sum + weight) ?? trainingCount,
    scores,
    predictions: scoresValues(objective) ? scores : workspace.reserve(outputCount * rows, 8),
    gradients: workspace.reserve(heldOutStart, CELL_BYTES),
    blockSums: workspace.reserve(2 * blocks, 8),
    drawn: workspace.reserve(cols, 4),
    bundled: workspace.reserve(cols, 4),
    bundleStarts: workspace.reserve(cols + 1, 4),
    offered: workspace.reserve(2 * cols, 4),
    groups: workspace.reserve(Math.ceil(columnsPerTree / GROUP) * GROUP, groupRows),
    roundRows: workspace.reserve(shardCount * shardRows, 4),
    treeRows: workspace.reserve(shardCount * shardRows, 4),
    spareRows: workspace.reserve(shardCount * shardRows, 4),
    stretches: workspace.reserve(shardCount * maxLeaves, STRETCH_BYTES),
    leaves: workspace.reserve(maxLeaves, LEAF_BYTES),
    candidates: workspace.reserve(maxLeaves, 4),
    ...allocateTree(workspace, maxLeaves, maxLeaves, maxLeaves * SET_WORDS),
    freeHistograms: workspace.reserve(maxLeaves + 2, 4),
    histogramCount: 0,
    histograms: 0,
    partialHistograms: 0,
  };
  return { settings, batch, isWeighted: training.weights !== undefined };
}

/** The settings, with histograms for columns that have `binTotal` bins among them. */
export function withHistograms(
  workspace: Workspace,
  settings: Settings,
  binTotal: number,
): Settings {
  const affordable = Math.floor(HISTOGRAM_BYTES / (binTotal * CELL_BYTES));
  const histogramCount = Math.max(2, Math.min(settings.maxLeaves + 2, affordable));
  const partialCount = 2 * (settings.shardCount - 1);
  const histograms = workspace.reserve((histogramCount + partialCount) * binTotal, CELL_BYTES);
  const partialHistograms = histograms + histogramCount * binTotal * CELL_BYTES;
  return { ...settings, histogramCount, histograms, partialHistograms };
}

/** Grows the memory to hold any histograms and edges, since it must not grow once helpers are in it. */
export function makeRoomForBins(workspace: Workspace, { settings, batch }: Layout): void {
  const { top } = workspace;
  const most = settings.cols * (batch.maxBins + 1) * CELL_BYTES;
  const own = Math.min(HISTOGRAM_BYTES, (settings.maxLeaves + 2) * most);
  workspace.reserve(own + 2 * settings.shardCount * most, 1);
  workspace.reserve(settings.cols * EDGE_SLOTS, 8);
  workspace.top = top;
}
