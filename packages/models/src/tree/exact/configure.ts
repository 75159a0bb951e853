// Lays out the growing kernel's memory for one table.
import type { Targets } from "../../data/task.js";
import { allocateTree, type TreeBuffers } from "../format/tree-buffers.js";
import type { GrowthLimits } from "../tree-options.js";
import {
  CLASS_HISTOGRAM_BYTES,
  ENTRY_BYTES,
  LANE_BYTES,
  RESIDUAL_BYTES,
  SAMPLE_BYTES,
  type Settings,
  SHRINKAGE,
  SIDE_BYTES,
  WAITING_BYTES,
  type Workspace,
} from "./grow.wasm.js";

const SHALLOW_DEPTH = 4;
const FEW_ROWS = 4_000;
/** Columns for each one that is drawn, past which a row is mostly fetched in vain. */
const SPARSE_USE = 10;
/** Sorting a column costs about as much as keeping this many in order. */
const SORT_COST = 6;
const MAX_PRESORTED_BYTES = 2 ** 30;
const COLUMNS_AT_ONCE = 8;

/** What all the trees of one fit share. */
export interface GrowerInput extends GrowthLimits {
  readonly values: Float64Array;
  /** With ranks every cut is tried. Without them, cuts are drawn at random. */
  readonly ranks?: Int32Array;
  readonly targets: Targets;
  /** 0 where the targets are numbers. */
  readonly classCount: number;
  readonly weights?: Float64Array;
  /** Rows drawn with replacement for each tree, or 0 to take each row once. */
  readonly drawCount: number;
  readonly listsOutOfBag: boolean;
}

/**
 * Large nodes read a column quickest when it lies in one piece. Small ones, of which deep trees
 * consist, fetch less from whole rows, unless they use few of a row's cells.
 */
function placeTable(
  workspace: Workspace,
  { values, ranks, targets: { length: rows } }: GrowerInput,
  copiesRows: boolean,
): Pick<Settings, "cells" | "rowBytes" | "colBytes"> {
  const cols = values.length / rows;
  if (!ranks) return { cells: workspace.put(values), rowBytes: cols * 8, colBytes: 8 };
  if (!copiesRows) return { cells: workspace.put(ranks), rowBytes: 4, colBytes: rows * 4 };

  const cells = workspace.allocate(ranks.byteLength);
  const { top } = workspace;
  for (let first = 0; first < cols; first += COLUMNS_AT_ONCE) {
    const count = Math.min(COLUMNS_AT_ONCE, cols - first);
    const columns = workspace.put(ranks.subarray(first * rows, (first + count) * rows));
    workspace.exports.interleave(columns, count, rows, cells + first * 4, cols * 4);
    workspace.top = top;
  }
  return { cells, rowBytes: cols * 4, colBytes: 4 };
}

/** Returns where the kernel writes each tree and its gains. */
export function configureGrower(
  workspace: Workspace,
  input: GrowerInput,
): TreeBuffers & { gains: number } {
  const { values, ranks, targets, classCount, weights, maxDepth, maxFeatures } = input;
  const rows = targets.length;
  const cols = values.length / rows;
  const randomCuts = !ranks;
  const sortsColumns = !randomCuts && classCount === 0;
  const copiesRows =
    !sortsColumns &&
    cols <= SPARSE_USE * maxFeatures &&
    maxDepth > SHALLOW_DEPTH &&
    rows > FEW_ROWS;
  const presorts =
    sortsColumns &&
    cols <= SORT_COST * maxFeatures &&
    values.length * ENTRY_BYTES <= MAX_PRESORTED_BYTES;

  const tree = allocateTree(workspace, Math.min(rows, 2 ** maxDepth), rows);
  const gains = workspace.allocate(cols * 8);
  const table = placeTable(workspace, input, copiesRows);
  const copiedRows = copiesRows ? Math.ceil(rows / (SHRINKAGE - 1)) : 0;
  const sortedRows = randomCuts ? 0 : rows;
  const sortedLists = sortsColumns ? Math.max(2, presorts ? cols : 0) : 1;
  const histogramClasses = randomCuts ? 0 : classCount;
  // Field by field, since spreading objects into this one takes as long as a small tree does to grow.
  workspace.configure({
    rows,
    cols,
    classCount,
    cells: table.cells,
    rowBytes: table.rowBytes,
    colBytes: table.colBytes,
    entropy: input.entropy,
    maxDepth,
    minSamplesSplit: input.minSamplesSplit,
    minSamplesLeaf: input.minSamplesLeaf,
    maxFeatures,
    drawCount: input.drawCount,
    nodes: tree.nodes,
    thresholds: tree.thresholds,
    covers: tree.covers,
    outputs: tree.outputs,
    values: tree.values,
    gains,
    randomCuts,
    copiesRows,
    presorts,
    targets: workspace.put(targets),
    weights: weights ? workspace.put(weights) : 0,
    featureOrder: workspace.reserve(cols, 4),
    stack: workspace.reserve(rows, WAITING_BYTES),
    samples: workspace.reserve(rows, SAMPLE_BYTES),
    spareSamples: workspace.reserve(rows, SAMPLE_BYTES),
    draws: workspace.reserve(rows, 4),
    goesRight: workspace.reserve(rows, 1),
    gathered: workspace.reserve(sortsColumns ? 0 : rows, LANE_BYTES),
    copiedCells: workspace.reserve(copiedRows, table.rowBytes),
    copiedOrigins: workspace.reserve(copiedRows, 4),
    entries: workspace.reserve(sortedRows * sortedLists, ENTRY_BYTES),
    spareEntries: workspace.reserve(sortedRows, ENTRY_BYTES),
    runEnds: workspace.reserve(classCount, 4),
    runWeights: workspace.reserve(classCount, 8),
    sides: workspace.reserve(classCount, SIDE_BYTES),
    weightsLeft: workspace.reserve(classCount, LANE_BYTES),
    histograms: workspace.reserve(histogramClasses, CLASS_HISTOGRAM_BYTES),
    sidesBefore: workspace.reserve(histogramClasses, CLASS_HISTOGRAM_BYTES),
    residuals: workspace.reserve(classCount === 0 ? rows : 0, RESIDUAL_BYTES),
  });
  return { gains, ...tree };
}
