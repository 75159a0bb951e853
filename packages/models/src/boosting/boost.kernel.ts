// Grows one tree of a boosting round, always splitting the leaf that gains the most.
import { writeLeaf, writeSplit } from "../tree/format/node.as";
import { seedRandom } from "../tree/random.as";
import { bundleColumns } from "./bundles.as";
import { columnAt, drawColumns } from "./columns.as";
import { buildHistogram, placeCells, subtractHistogram, totalOf, usedBytes } from "./histogram.as";
import { LEAF_BYTES, Leaf, SET_BYTES, setOf } from "./leaf.as";
import { scoresOf, updateGradients, updatePredictions } from "./loss.as";
import { addToRows, divideRows, giveAllRows, sampleRows } from "./partition.as";
import { settings } from "./settings.as";
import { canSplit, findSplit, stepOf } from "./split.as";
import { countOf, gradientUnit, hessianUnit } from "./sums.as";

export { GROUP } from "./bundles.as";
export { binColumn, COLUMN_BYTES, MAX_BINS } from "./columns.as";
export { LEAF_BYTES } from "./leaf.as";
export { heldOutLoss } from "./loss.as";
export { LOGISTIC, PINBALL, POISSON, SETTINGS, SOFTMAX, SQUARED } from "./settings.as";
export { CELL_BYTES } from "./sums.as";

let treeCount: i32 = 0;
/** The score that the open tree adds to. */
let output: i32 = 0;
let leafCount: i32 = 0;
/** The leaves that have a split to make. */
let candidateCount: i32 = 0;
let freeCount: i32 = 0;
let setTotal: i32 = 0;

function leafAt(index: i32): Leaf {
  return changetype<Leaf>(settings.leaves + index * LEAF_BYTES);
}

function fillHistogram(leaf: Leaf): void {
  leaf.histogram = load<usize>(settings.freeHistograms + --freeCount * 4);
  buildHistogram(leaf.histogram, leaf.rows, leaf.rowCount);
}

function dropHistogram(leaf: Leaf): void {
  if (leaf.histogram) store<usize>(settings.freeHistograms + freeCount++ * 4, leaf.histogram);
  leaf.histogram = 0;
}

function mayGrow(leaf: Leaf): bool {
  return leafCount < settings.maxLeaves && leaf.depth < settings.maxDepth && canSplit(leaf);
}

/** A candidate keeps its histogram for its children, as long as the next split has two to use. */
function consider(leaf: Leaf): void {
  store<f64>(settings.covers + leaf.node * 8, max(1, leaf.rowCount));
  leaf.feature = -1;
  if (mayGrow(leaf)) findSplit(leaf);
  if (leaf.feature >= 0)
    store<usize>(settings.candidates + candidateCount++ * 4, changetype<usize>(leaf));
  if (leaf.feature < 0 || freeCount < 2) dropHistogram(leaf);
}

function takeCandidate(): Leaf {
  const last = settings.candidates + --candidateCount * 4;
  let best = last;
  for (let at = settings.candidates; settings.bestFirst && at < last; at += 4) {
    if (changetype<Leaf>(load<usize>(at)).gain > changetype<Leaf>(load<usize>(best)).gain)
      best = at;
  }
  const leaf = changetype<Leaf>(load<usize>(best));
  store<usize>(best, load<usize>(last));
  return leaf;
}

function recordSplit(leaf: Leaf, leftChild: i32): void {
  const column = columnAt(leaf.feature);
  // Where training has no missing value in the column, one follows the majority.
  if (!column.hasMissing) leaf.missingRight = 2 * countOf(leaf.left) <= leaf.rowCount;
  writeSplit(
    settings.nodes,
    leaf.node,
    leaf.feature,
    leaf.missingRight,
    column.categorical,
    leftChild,
  );
  store<f64>(settings.thresholds + leaf.node * 8, column.categorical ? setTotal : leaf.cut);
  if (column.categorical)
    memory.copy(settings.sets + setTotal++ * SET_BYTES, setOf(leaf), SET_BYTES);
  const gain = settings.gains + leaf.feature * 8;
  store<f64>(gain, load<f64>(gain) + leaf.gain * gradientUnit * (gradientUnit / hessianUnit));
}

/** After a split on a monotonic column, no leaf on one side may pass a leaf on the other. */
function divideBounds(left: Leaf, right: Leaf): void {
  right.lowest = left.lowest;
  right.highest = left.highest;
  const direction = columnAt(left.feature).direction;
  if (direction === 0) return;
  const middle = (stepOf(left, left.total) + stepOf(right, right.total)) / 2;
  const lower = direction > 0 ? left : right;
  const higher = direction > 0 ? right : left;
  lower.highest = middle;
  higher.lowest = middle;
}

/** The leaf becomes its own left child. */
function split(left: Leaf): void {
  const firstChild = 2 * leafCount - 1;
  const right = leafAt(leafCount++);
  recordSplit(left, firstChild);
  divideRows(left, right);
  right.total = i64x2.sub(left.total, left.left);
  left.total = left.left;
  left.node = firstChild;
  right.node = firstChild + 1;
  right.depth = ++left.depth;
  divideBounds(left, right);

  const smaller = left.rowCount < right.rowCount ? left : right;
  const larger = smaller === left ? right : left;
  larger.histogram = left.histogram;
  smaller.histogram = 0;
  if (mayGrow(left) || mayGrow(right)) {
    fillHistogram(smaller);
    if (larger.histogram) subtractHistogram(larger.histogram, smaller.histogram);
    else fillHistogram(larger);
  }
  consider(left);
  consider(right);
}

/** Starts a fit from the scores that the host has written. */
export function start(seed: u32): void {
  seedRandom(seed);
  treeCount = 0;
  updatePredictions();
}

/** Starts the next tree. A round has one for each output. */
export function beginTree(): void {
  const isFirst = treeCount === 0;
  output = treeCount++ % settings.outputCount;
  if (isFirst || (output === 0 && settings.subsample < 1)) sampleRows();
  if (isFirst || settings.columnsPerTree < settings.cols) {
    drawColumns();
    bundleColumns();
    placeCells();
  }
  updateGradients(output);
  for (freeCount = 0; freeCount < settings.histogramCount; freeCount++) {
    const histogram = usize(settings.histogramCount - 1 - freeCount) * usedBytes;
    store<usize>(settings.freeHistograms + freeCount * 4, settings.histograms + histogram);
  }
  leafCount = 1;
  candidateCount = 0;
  setTotal = 0;
  const root = leafAt(0);
  root.node = 0;
  root.depth = 0;
  root.lowest = -Infinity;
  root.highest = Infinity;
  giveAllRows(root);
  fillHistogram(root);
  root.total = totalOf(root.histogram);
  consider(root);
}

/** A lone leaf adds nothing. */
function writeLeaves(): void {
  const rate = leafCount > 1 ? settings.learningRate * (gradientUnit / hessianUnit) : 0;
  for (let index = 0; index < leafCount; index++) {
    const leaf = leafAt(index);
    const value = rate * stepOf(leaf, leaf.total);
    writeLeaf(settings.nodes, leaf.node, index, 1);
    store<f64>(settings.thresholds + leaf.node * 8, 0);
    store<f64>(settings.values + index * 8, max(-settings.maxStep, min(value, settings.maxStep)));
  }
}

/** Grows until about `cellBudget` cells have been read. Returns 0, or a whole tree's count of leaves. */
export function grow(cellBudget: f64): i32 {
  for (let cells: f64 = 0; candidateCount > 0 && leafCount < settings.maxLeaves; ) {
    if (cells > cellBudget) return 0;
    const leaf = takeCandidate();
    cells += f64(leaf.rowCount) * f64(settings.columnsPerTree) + f64(usedBytes);
    split(leaf);
  }
  writeLeaves();
  return leafCount;
}

export function setCount(): i32 {
  return setTotal;
}

/** Copies out the target less the score, and the weight, of a leaf's rows. Returns their count. */
export function gatherResiduals(index: i32, residuals: usize, weights: usize): i32 {
  const leaf = leafAt(index);
  for (let i = 0; i < leaf.rowCount; i++) {
    const at = load<u32>(leaf.rows + i * 4) * 8;
    const residual = load<f64>(settings.targets + at) - load<f64>(settings.scores + at);
    store<f64>(residuals + i * 8, residual);
    store<f64>(weights + i * 8, load<f64>(settings.weights + at));
  }
  return leaf.rowCount;
}

/** Adds the leaves' values, which the host may have changed, to the scores. */
export function finishTree(): void {
  for (let index = 0; index < leafCount; index++) {
    const leaf = leafAt(index);
    const value = load<f64>(settings.values + index * 8);
    addToRows(scoresOf(output), leaf.rows, leaf.rowCount, value);
    addToRows(scoresOf(output), leaf.unused, leaf.unusedCount, value);
  }
  if (output === settings.outputCount - 1) updatePredictions();
}
