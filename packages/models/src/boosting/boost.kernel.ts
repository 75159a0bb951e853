// Grows one tree of a boosting round, always splitting the leaf that gains the most. The functions
// here make the decisions, on the leading thread. Between them the host runs the steps, which take
// a shard's number, on any thread.
import { writeLeaf, writeSplit } from "../tree/format/node.as";
import { reserveDraws, seedRandom } from "../tree/random.as";
import { formBundles } from "./bundles.as";
import { columnAt, drawColumns, thresholdAfter } from "./columns.as";
import { canSplit, stepOf } from "./gain.as";
import { placeCells, totalOf } from "./histogram.as";
import { LEAF_BYTES, Leaf, SET_BYTES, setOf } from "./leaf.as";
import { announceSplit } from "./partition.as";
import { fillLeaves } from "./row-steps.as";
import { settings } from "./settings.as";
import { beginSearch, endSearch, partialOf, searchColumns } from "./split.as";
import { countOf } from "./sums.as";
import { tree } from "./tree-state.as";

export { binColumn, COLUMN_BYTES, describeColumn, keepEdges, MAX_BINS } from "./columns.as";
export { copyValuesAt, writeEdges } from "./edges.as";
export { LEAF_BYTES } from "./leaf.as";
export {
  chooseUnits,
  countTies,
  heldOutLoss,
  measureGradients,
  measureLoss,
  updatePredictions,
} from "./loss.as";
export { gatherResiduals, STRETCH_BYTES } from "./partition.as";
export { addTree, fillLeaves, fillRoot } from "./row-steps.as";
export { LOGISTIC, PINBALL, POISSON, SETTINGS, SOFTMAX, SQUARED } from "./settings.as";
export { BLOCK_ROWS, GROUP, SCRATCH_BYTES } from "./shards.as";
export { searchColumns } from "./split.as";
export { CELL_BYTES } from "./sums.as";

/** Tells the build that threads may share this kernel's memory. */
export const SHAREABLE = 1;

let treeCount: i32 = 0;
/** The leaves that have a split to make. */
let candidateCount: i32 = 0;
let freeCount: i32 = 0;
let setTotal: i32 = 0;

function leafAt(index: i32): Leaf {
  return changetype<Leaf>(settings.leaves + index * LEAF_BYTES);
}

function giveHistogram(leaf: Leaf): void {
  leaf.histogram = load<usize>(settings.freeHistograms + --freeCount * 4);
  leaf.sumsRows = true;
}

function dropHistogram(leaf: Leaf): void {
  if (leaf.histogram) store<usize>(settings.freeHistograms + freeCount++ * 4, leaf.histogram);
  leaf.histogram = 0;
}

function openLeaf(leaf: Leaf, node: i32, depth: i32, total: v128): void {
  leaf.node = node;
  leaf.depth = depth;
  leaf.total = total;
  leaf.rowCount = countOf(total);
  leaf.mayGrow = tree.leafCount < settings.maxLeaves && depth < settings.maxDepth && canSplit(leaf);
  store<f64>(settings.covers + node * 8, max(1, leaf.rowCount));
}

/** A candidate keeps its histogram for its children, as long as the next split has two to use. */
function consider(leaf: Leaf): void {
  endSearch(leaf);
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
  const threshold = column.categorical ? f64(setTotal) : thresholdAfter(column, leaf.cut);
  store<f64>(settings.thresholds + leaf.node * 8, threshold);
  if (column.categorical)
    memory.copy(settings.sets + setTotal++ * SET_BYTES, setOf(leaf), SET_BYTES);
  const gain = settings.gains + leaf.feature * 8;
  store<f64>(
    gain,
    load<f64>(gain) + leaf.gain * tree.gradientUnit * (tree.gradientUnit / tree.hessianUnit),
  );
  announceSplit(leaf, setOf(leaf));
}

/** After a split on a monotonic column, no leaf on one side may pass a leaf on the other. */
function divideBounds(left: Leaf, right: Leaf): void {
  right.lowest = left.lowest;
  right.highest = left.highest;
  right.isBounded = left.isBounded;
  const direction = columnAt(left.feature).direction;
  if (direction === 0) return;
  const middle = (stepOf(left, left.total) + stepOf(right, right.total)) / 2;
  const lower = direction > 0 ? left : right;
  const higher = direction > 0 ? right : left;
  lower.highest = middle;
  higher.lowest = middle;
  left.isBounded = right.isBounded = true;
}

/** The leaf becomes its own left child. */
function split(left: Leaf): void {
  const firstChild = 2 * tree.leafCount - 1;
  const right = leafAt(tree.leafCount);
  right.index = tree.leafCount++;
  recordSplit(left, firstChild);
  openLeaf(right, firstChild + 1, left.depth + 1, i64x2.sub(left.total, left.left));
  openLeaf(left, firstChild, left.depth + 1, left.left);
  divideBounds(left, right);

  const smaller = left.rowCount < right.rowCount ? left : right;
  const larger = smaller === left ? right : left;
  larger.histogram = left.histogram;
  smaller.histogram = 0;
  left.sumsRows = right.sumsRows = false;
  if (left.mayGrow || right.mayGrow) giveHistogram(smaller);
  if (larger.mayGrow && !larger.histogram) giveHistogram(larger);
  tree.left = changetype<usize>(left);
  tree.right = changetype<usize>(right);
  beginSearch(left);
  beginSearch(right);
}

export function start(seed: u32): void {
  seedRandom(seed);
  treeCount = 0;
}

/** Starts the next tree. A round has one for each output. `chooseUnits` and `fillRoot` follow. */
export function beginTree(): void {
  const isFirst = treeCount === 0;
  tree.output = treeCount++ % settings.outputCount;
  const drawsRows = tree.output === 0 && settings.subsample < 1;
  if (drawsRows) tree.rowDraws = reserveDraws(settings.trainingCount);
  tree.hasNewRows = isFirst || drawsRows;
  tree.hasNewColumns = isFirst || settings.columnsPerTree < settings.cols;
  if (tree.hasNewColumns) {
    drawColumns(settings.allColumns, settings.cols, settings.drawn, settings.columnsPerTree);
    formBundles();
    placeCells();
  }
  for (freeCount = 0; freeCount < settings.histogramCount; freeCount++) {
    const histogram = usize(settings.histogramCount - 1 - freeCount) * tree.usedBytes;
    store<usize>(settings.freeHistograms + freeCount * 4, settings.histograms + histogram);
  }
  candidateCount = 0;
  setTotal = 0;
  const root = leafAt(0);
  memory.fill(changetype<usize>(root), 0, LEAF_BYTES);
  root.lowest = -Infinity;
  root.highest = Infinity;
  giveHistogram(root);
  tree.leafCount = 1;
  tree.left = changetype<usize>(root);
  tree.right = 0;
}

/** Comes between `fillRoot` and `searchColumns`. */
export function openRoot(): void {
  const root = leafAt(0);
  let total = i64x2.splat(0);
  for (let shard = 0; shard < settings.shardCount; shard++)
    total = i64x2.add(total, totalOf(partialOf(root, shard)));
  openLeaf(root, 0, 0, total);
  beginSearch(root);
}

/**
 * Makes the best split that is left, and returns its count of rows. `fillLeaves` and
 * `searchColumns` follow. Returns 0 where the tree is whole.
 */
export function splitBest(): i32 {
  consider(changetype<Leaf>(tree.left));
  if (tree.right) consider(changetype<Leaf>(tree.right));
  if (candidateCount === 0 || tree.leafCount === settings.maxLeaves) return 0;
  const leaf = takeCandidate();
  const rowCount = leaf.rowCount;
  split(leaf);
  return rowCount;
}

/**
 * With one shard, splits are too quick for a call each. This grows until about `cellBudget` cells
 * have been read, and returns whether the tree is whole.
 */
export function growAlone(cellBudget: f64): bool {
  for (let cells: f64 = 0; cells < cellBudget; ) {
    searchColumns(0);
    const rowCount = splitBest();
    if (rowCount === 0) return true;
    fillLeaves(0);
    cells += f64(rowCount) * f64(settings.columnsPerTree) + f64(tree.usedBytes);
  }
  return false;
}

/** Writes the leaves' values, and returns their count. A lone leaf adds nothing. */
export function writeLeaves(): i32 {
  const unit = tree.gradientUnit / tree.hessianUnit;
  const rate = tree.leafCount > 1 ? settings.learningRate * unit : 0;
  for (let index = 0; index < tree.leafCount; index++) {
    const leaf = leafAt(index);
    const value = rate * stepOf(leaf, leaf.total);
    writeLeaf(settings.nodes, leaf.node, index, 1);
    store<f64>(settings.thresholds + leaf.node * 8, 0);
    store<i32>(settings.outputs + index * 4, settings.firstOutput + tree.output);
    store<f64>(settings.values + index * 8, max(-settings.maxStep, min(value, settings.maxStep)));
  }
  return tree.leafCount;
}

export function setCount(): i32 {
  return setTotal;
}

export function rowCountOf(leaf: i32): i32 {
  return leafAt(leaf).rowCount;
}
