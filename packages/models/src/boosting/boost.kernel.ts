// Grows one tree of a boosting round, always splitting the leaf that gains the most.

import { writeLeaf, writeSplit } from "../tree/format/node.as";
import { reserve, reservedBytes, startLayout } from "../tree/layout.as";
import {
  binCountOf,
  buildHistogram,
  CELL_BYTES,
  cellsOf,
  planHistograms,
  subtractHistogram,
} from "./histogram.as";
import { LEAF_BYTES, Leaf, SET_BYTES, setOf } from "./leaf.as";
import { logitsOf, planLoss, updateGradients } from "./loss.as";
import { addToRows, divideRows, giveAllRows, planRows } from "./partition.as";
import { CATEGORICAL, canSplit, findSplit, flagsOf, HAS_GAPS, newtonStep } from "./split.as";
import { countOf } from "./sums.as";

export { seedRandom } from "../tree/random.as";
export { binColumn } from "./histogram.as";
export { meanLoss, startLogits, updateProbabilities } from "./loss.as";
export { sampleRows } from "./partition.as";
export { planSplits } from "./split.as";
export { chooseUnit } from "./sums.as";

let cols: i32 = 0;
let maxLeaves: i32 = 0;
let maxDepth: i32 = 0;
let bestFirst: bool = true;

let leaves: usize = 0;
let leafTotal: i32 = 0;
/** The leaves that have a split to make. */
let candidates: usize = 0;
let candidateCount: i32 = 0;
let histograms: usize = 0;
let histogramTotal: i32 = 0;
let freeHistograms: usize = 0;
let freeCount: i32 = 0;

let nodes: usize = 0;
let cuts: usize = 0;
let covers: usize = 0;
let values: usize = 0;
let sets: usize = 0;
let gains: usize = 0;
let setTotal: i32 = 0;

/** Places the buffers for the rows from `scratch` on. `planLeaves` follows, and gives the size. */
export function planData(
  scratch: usize,
  rows: i32,
  colCount: i32,
  classes: i32,
  cellStarts: usize,
  labels: usize,
  weights: usize,
  list: usize,
  listCount: i32,
  training: i32,
): void {
  cols = colCount;
  startLayout(scratch);
  planHistograms(rows, cols, cellStarts);
  planLoss(rows, classes, labels, weights);
  planRows(list, listCount, training);
}

/** Where `leafLimit` cannot be reached, the order of the splits is free, and the last is quickest to find. */
export function planLeaves(
  leafLimit: i32,
  limitBinds: bool,
  depthLimit: i32,
  histogramCount: i32,
): f64 {
  maxLeaves = leafLimit;
  bestFirst = limitBinds;
  maxDepth = depthLimit;
  histogramTotal = histogramCount;
  leaves = reserve(maxLeaves, LEAF_BYTES);
  candidates = reserve(maxLeaves, 4);
  freeHistograms = reserve(histogramTotal, 4);
  histograms = reserve(histogramTotal, i32(cellsOf(0, cols)));
  return reservedBytes();
}

/** Says where to write each tree. `cuts` gets a bin or a set's index, and `gains` adds up over trees. */
export function writeTo(
  nodesAt: usize,
  cutsAt: usize,
  coversAt: usize,
  valuesAt: usize,
  setsAt: usize,
  gainsAt: usize,
): void {
  nodes = nodesAt;
  cuts = cutsAt;
  covers = coversAt;
  values = valuesAt;
  sets = setsAt;
  gains = gainsAt;
}

function leafAt(index: i32): Leaf {
  return changetype<Leaf>(leaves + index * LEAF_BYTES);
}

function fillHistogram(leaf: Leaf): void {
  leaf.histogram = load<usize>(freeHistograms + --freeCount * 4);
  buildHistogram(leaf.histogram, leaf.rows, leaf.rowCount);
}

function dropHistogram(leaf: Leaf): void {
  if (leaf.histogram) store<usize>(freeHistograms + freeCount++ * 4, leaf.histogram);
  leaf.histogram = 0;
}

function mayGrow(leaf: Leaf): bool {
  return leafTotal < maxLeaves && leaf.depth < maxDepth && canSplit(leaf);
}

/** A candidate keeps its histogram for its children, as long as the next split has two to use. */
function consider(leaf: Leaf): void {
  store<f64>(covers + leaf.node * 8, max(1, leaf.rowCount));
  leaf.feature = -1;
  if (mayGrow(leaf)) findSplit(leaf);
  if (leaf.feature >= 0) store<usize>(candidates + candidateCount++ * 4, changetype<usize>(leaf));
  if (leaf.feature < 0 || freeCount < 2) dropHistogram(leaf);
}

function takeCandidate(): Leaf {
  const last = candidates + --candidateCount * 4;
  let best = last;
  for (let at = candidates; bestFirst && at < last; at += 4) {
    if (changetype<Leaf>(load<usize>(at)).gain > changetype<Leaf>(load<usize>(best)).gain)
      best = at;
  }
  const leaf = changetype<Leaf>(load<usize>(best));
  store<usize>(best, load<usize>(last));
  return leaf;
}

function recordSplit(leaf: Leaf, leftChild: i32): void {
  const flags = flagsOf(leaf.feature);
  // Where training has no gap in the column, a gap follows the majority.
  if (!(flags & HAS_GAPS)) leaf.gapsRight = 2 * countOf(leaf.left) <= leaf.rowCount;
  writeSplit(
    nodes,
    leaf.node,
    leaf.feature,
    leaf.gapsRight,
    (flags & CATEGORICAL) !== 0,
    leftChild,
  );
  store<f64>(cuts + leaf.node * 8, flags & CATEGORICAL ? setTotal : leaf.cut);
  if (flags & CATEGORICAL) memory.copy(sets + setTotal++ * SET_BYTES, setOf(leaf), SET_BYTES);
  store<f64>(gains + leaf.feature * 8, load<f64>(gains + leaf.feature * 8) + leaf.gain);
}

/** The leaf becomes its own left child. */
function split(left: Leaf): void {
  const firstChild = 2 * leafTotal - 1;
  const right = leafAt(leafTotal++);
  recordSplit(left, firstChild);
  divideRows(left, right);
  right.total = i64x2.sub(left.total, left.left);
  left.total = left.left;
  left.node = firstChild;
  right.node = firstChild + 1;
  right.depth = ++left.depth;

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

/** Starts a tree for one class's logit. */
export function begin(label: i32): void {
  updateGradients(label);
  for (freeCount = 0; freeCount < histogramTotal; freeCount++) {
    store<usize>(
      freeHistograms + freeCount * 4,
      histograms + usize(histogramTotal - 1 - freeCount) * cellsOf(0, cols),
    );
  }
  leafTotal = 1;
  candidateCount = 0;
  setTotal = 0;
  const root = leafAt(0);
  root.node = 0;
  root.depth = 0;
  giveAllRows(root);
  fillHistogram(root);
  root.total = v128.load(root.histogram + (binCountOf(0) - 1) * CELL_BYTES);
  consider(root);
}

/** Grows until about `cellBudget` cells have been read, and says whether the tree is whole. */
export function grow(cellBudget: f64): bool {
  for (let cells: f64 = 0; candidateCount > 0 && leafTotal < maxLeaves; ) {
    if (cells > cellBudget) return false;
    const leaf = takeCandidate();
    cells += f64(leaf.rowCount) * f64(cols) + f64(cellsOf(0, cols));
    split(leaf);
  }
  return true;
}

/** Writes the leaves, adds them to the logits, and returns how many there are. A lone leaf adds nothing. */
export function finish(label: i32, learningRate: f64): i32 {
  for (let index = 0; index < leafTotal; index++) {
    const leaf = leafAt(index);
    const value = leafTotal > 1 ? learningRate * newtonStep(leaf.total) : 0;
    writeLeaf(nodes, leaf.node, index, 1);
    store<f64>(cuts + leaf.node * 8, 0);
    store<f64>(values + index * 8, value);
    addToRows(logitsOf(label), leaf.rows, leaf.rowCount, value);
    addToRows(logitsOf(label), leaf.riders, leaf.riderCount, value);
  }
  return leafTotal;
}

export function setCount(): i32 {
  return setTotal;
}
