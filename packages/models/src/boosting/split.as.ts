// Finds a leaf's best split in its histogram, by the second-order gain (Chen and Guestrin, 2016).
import { ROUNDER } from "../statistics/rounding.as";
import { randomBelow } from "../tree/random.as";
import { binCountOf, CELL_BYTES, cellsOf, MAX_BINS } from "./histogram.as";
import { Leaf, SET_BYTES, setOf } from "./leaf.as";
import { countBits, countOf, gradientOf, hessianOf, unit } from "./sums.as";

export const CATEGORICAL = 2;
export const HAS_GAPS = 1;

/** With less curvature than this on a side, its Newton step would be huge. */
const MIN_HESSIAN: f64 = 1e-3;
/** A category needs about this many rows to be placed, and its ratio is smoothed by as much. */
const CATEGORY_SUPPORT: f64 = 10;

const cutGains = memory.data(MAX_BINS * 8, 16);
const sortedBins = memory.data(MAX_BINS * 4, 16);
const sortedRatios = memory.data(MAX_BINS * 8, 16);

let cols: i32 = 0;
let flags: usize = 0;
let maxFeatures: i32 = 0;
let minLeaf: i32 = 0;
let minHessian: f64 = 0;
let l2: f64 = 0;

/** `columnFlags` has a byte for each column. */
export function planSplits(
  colCount: i32,
  columnFlags: usize,
  features: i32,
  samplesInLeaf: i32,
  penalty: f64,
): void {
  cols = colCount;
  flags = columnFlags;
  maxFeatures = features;
  minLeaf = samplesInLeaf;
  minHessian = max(1, MIN_HESSIAN / unit);
  l2 = penalty / unit;
}

export function flagsOf(col: i32): i32 {
  return load<u8>(flags + col);
}

function isEnough(side: v128): bool {
  return (i32(countOf(side) >= minLeaf) & i32(hessianOf(side) >= minHessian)) !== 0;
}

export function canSplit(leaf: Leaf): bool {
  return leaf.rowCount >= 2 * minLeaf && hessianOf(leaf.total) >= 2 * minHessian;
}

/** The Newton step. It counts as 0 where the loss has no curvature left. */
export function newtonStep(side: v128): f64 {
  return hessianOf(side) >= minHessian ? -gradientOf(side) / (hessianOf(side) + l2) : 0;
}

function scoreOf(side: v128): f64 {
  return -gradientOf(side) * newtonStep(side);
}

/** The first cell from `first` with enough on its left or, with `fromTop`, too little on its right. */
function firstWhere(first: usize, count: i32, base: v128, fromTop: bool): usize {
  for (; count > 0; ) {
    const half = count >> 1;
    const cell = v128.load(first + half * CELL_BYTES);
    const enough = inline.always(isEnough(fromTop ? i64x2.sub(base, cell) : i64x2.sub(cell, base)));
    const before = -i32(enough === fromTop);
    first += ((half + 1) * CELL_BYTES) & before;
    count = half + ((count - 2 * half - 1) & before);
  }
  return first;
}

function takeSplit(leaf: Leaf, gain: f64, col: i32, gapsRight: bool, left: v128): void {
  leaf.gain = gain;
  leaf.feature = col;
  leaf.gapsRight = gapsRight;
  leaf.left = left;
}

/** Writes the gain of the cut after each cell to `cutGains`, two at a time, and returns the largest. */
function scoreCuts(first: usize, count: i32, skipped: v128, total: v128): f64 {
  const shift = countBits;
  const rounder = f64x2.splat(ROUNDER);
  const gradientBias = i64x2.sub(rounder, i64x2.splat(i64x2.extract_lane(skipped, 0)));
  const hessianBias = i64x2.sub(rounder, i64x2.splat(i64(hessianOf(skipped))));
  const gradient = f64x2.splat(gradientOf(total));
  const hessian = f64x2.splat(hessianOf(total) + l2);
  const penalty = f64x2.splat(l2);
  const last = first + (count - 1) * CELL_BYTES;
  let largest = f64x2.splat(0);
  for (let cell = first, to = cutGains; cell <= last; cell += 2 * CELL_BYTES, to += 16) {
    const a = v128.load(cell);
    const b = v128.load(cell + u32(cell < last) * CELL_BYTES);
    const leftG = f64x2.sub(i64x2.add(v128.shuffle<i64>(a, b, 0, 2), gradientBias), rounder);
    const bareH = f64x2.sub(
      i64x2.add(i64x2.shr_u(v128.shuffle<i64>(a, b, 1, 3), shift), hessianBias),
      rounder,
    );
    const rightG = f64x2.sub(gradient, leftG);
    const rightH = f64x2.sub(hessian, bareH);
    const leftH = f64x2.add(bareH, penalty);
    const gains = f64x2.div(
      f64x2.add(
        f64x2.mul(f64x2.mul(leftG, leftG), rightH),
        f64x2.mul(f64x2.mul(rightG, rightG), leftH),
      ),
      f64x2.mul(leftH, rightH),
    );
    v128.store(to, gains);
    largest = f64x2.pmax(largest, gains);
  }
  return max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
}

/** Ties go to the first column, then to gaps on the right, then to the cut farthest from the gaps. */
function scanOrdered(leaf: Leaf, col: i32, gapsRight: bool): void {
  const cells = cellsOf(leaf.histogram, col);
  const cutCount = binCountOf(col) - 1;
  const skipped = gapsRight ? v128.load(cells) : i64x2.splat(0);
  const top = i64x2.add(leaf.total, skipped);
  const first = inline.always(firstWhere(cells + CELL_BYTES, cutCount, skipped, false));
  const count =
    i32(inline.always(firstWhere(cells + CELL_BYTES, cutCount, top, true)) - first) / CELL_BYTES;
  if (count <= 0) return;
  const gain = scoreCuts(first, count, skipped, leaf.total);
  if (gain <= leaf.gain) return;

  let best = gapsRight ? 0 : count - 1;
  while (load<f64>(cutGains + best * 8) !== gain) best += gapsRight ? 1 : -1;
  const cell = first + best * CELL_BYTES;
  takeSplit(leaf, gain, col, gapsRight, i64x2.sub(v128.load(cell), skipped));
  leaf.cut = i32((cell - cells) / CELL_BYTES);
}

function cellOfBin(cells: usize, bin: i32): v128 {
  const cell = v128.load(cells + bin * CELL_BYTES);
  return bin === 0 ? cell : i64x2.sub(cell, v128.load(cells + (bin - 1) * CELL_BYTES));
}

/** Lists the categories with enough support by gradient over hessian, and returns how many. */
function sortCategories(leaf: Leaf, col: i32): i32 {
  const rowsPerHessian = f64(leaf.rowCount) / hessianOf(leaf.total);
  let count = 0;
  for (let bin = 0; bin < binCountOf(col); bin++) {
    const cell = cellOfBin(cellsOf(leaf.histogram, col), bin);
    if (hessianOf(cell) * rowsPerHessian < CATEGORY_SUPPORT) continue;
    const ratio = gradientOf(cell) / (hessianOf(cell) + CATEGORY_SUPPORT / unit);
    let place = count++;
    for (; place > 0 && load<f64>(sortedRatios + (place - 1) * 8) > ratio; place--) {
      store<f64>(sortedRatios + place * 8, load<f64>(sortedRatios + (place - 1) * 8));
      store<i32>(sortedBins + place * 4, load<i32>(sortedBins + (place - 1) * 4));
    }
    store<f64>(sortedRatios + place * 8, ratio);
    store<i32>(sortedBins + place * 4, bin);
  }
  return count;
}

/** Tries sending left the first few sorted categories from one end (Fisher, 1958). All others go right. */
function scanCategories(leaf: Leaf, col: i32, first: usize, direction: i32, most: i32): void {
  let left = i64x2.splat(0);
  let bestCount = 0;
  for (let count = 1; count <= most; count++) {
    const bin = load<i32>(first + (count - 1) * direction * 4);
    left = i64x2.add(left, cellOfBin(cellsOf(leaf.histogram, col), bin));
    const right = i64x2.sub(leaf.total, left);
    const gain = scoreOf(left) + scoreOf(right);
    if (!isEnough(left) || !isEnough(right) || gain <= leaf.gain) continue;
    takeSplit(leaf, gain, col, true, left);
    bestCount = count;
  }
  if (bestCount === 0) return;
  memory.fill(setOf(leaf), 0xff, SET_BYTES);
  for (let i = 0; i < bestCount; i++) {
    const bin = load<i32>(first + i * direction * 4);
    const byte = setOf(leaf) + (bin >> 3);
    store<u8>(byte, i32(load<u8>(byte)) & ~(1 << (bin & 7)));
    if (bin === 0) leaf.gapsRight = false;
  }
}

/** Sets the leaf's split, or its `feature` to -1 if none gains anything. */
export function findSplit(leaf: Leaf): void {
  const own = scoreOf(leaf.total);
  leaf.gain = own;
  leaf.feature = -1;
  // Selection sampling (Knuth's algorithm S) draws the columns in order.
  for (let col = 0, wanted = maxFeatures; wanted > 0; col++) {
    if (wanted < cols - col && randomBelow(cols - col) >= wanted) continue;
    wanted--;
    if (flagsOf(col) & CATEGORICAL) {
      const count = sortCategories(leaf, col);
      if (count < 2) continue;
      scanCategories(leaf, col, sortedBins, 1, (count + 1) / 2);
      scanCategories(leaf, col, sortedBins + (count - 1) * 4, -1, (count + 1) / 2 - 1);
    } else {
      scanOrdered(leaf, col, true);
      if (countOf(v128.load(cellsOf(leaf.histogram, col))) > 0) scanOrdered(leaf, col, false);
    }
  }
  leaf.gain -= own;
}
