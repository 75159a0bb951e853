// Finds a leaf's best split in its histogram, by the second-order gain (Chen and Guestrin, 2016).
import { ROUNDER } from "../statistics/rounding.as";
import { randomBelow } from "../tree/random.as";
import { CODES, columnAt, drawnColumn, isDrawn } from "./columns.as";
import { Leaf, SET_BYTES, setOf } from "./leaf.as";
import { settings } from "./settings.as";
import {
  CELL_BYTES,
  countBits,
  countOf,
  gradientOf,
  hessianOf,
  hessianUnit,
  isEnough,
  l2,
  minHessian,
  sizeOf,
} from "./sums.as";

/** A category needs about this many rows to be placed, and its ratio is smoothed by as much. */
const CATEGORY_SUPPORT: f64 = 10;

/** `scoreCuts` may write one number before it. */
const cutGains = memory.data(8 + CODES * 8, 16) + 8;
const sortedBins = memory.data(CODES * 4, 16);
const sortedRatios = memory.data(CODES * 8, 16);

function cellsOf(leaf: Leaf, col: i32): usize {
  return leaf.histogram + columnAt(col).cells;
}

export function canSplit(leaf: Leaf): bool {
  return leaf.rowCount >= 2 * settings.minLeaf && hessianOf(leaf.total) >= 2 * f64(minHessian);
}

/** The Newton step for some of a leaf's rows, within its bounds. Without curvature it counts as 0. */
export function stepOf(leaf: Leaf, side: v128): f64 {
  const step = hessianOf(side) >= f64(minHessian) ? -gradientOf(side) / (hessianOf(side) + l2) : 0;
  return max(leaf.lowest, min(step, leaf.highest));
}

/** The gain of a split, before the leaf's own is taken off. Useless and forbidden ones have the least. */
function gainOf(leaf: Leaf, left: v128, direction: i32): f64 {
  const right = i64x2.sub(leaf.total, left);
  const leftStep = inline.always(stepOf(leaf, left));
  const rightStep = inline.always(stepOf(leaf, right));
  if (leftStep === rightStep || direction * (rightStep - leftStep) < 0) return -Infinity;
  return -gradientOf(left) * leftStep - gradientOf(right) * rightStep;
}

/** The first cell from `first` with enough on its left or, with `fromTop`, too little on its right. */
function firstWhere(first: usize, count: i32, base: i64, fromTop: bool): usize {
  for (; count > 0; ) {
    const half = count >> 1;
    const size = load<i64>(first + half * CELL_BYTES, 8);
    const enough = inline.always(isEnough(fromTop ? base - size : size - base));
    const before = -i32(enough === fromTop);
    first += ((half + 1) * CELL_BYTES) & before;
    count = half + ((count - 2 * half - 1) & before);
  }
  return first;
}

function takeSplit(leaf: Leaf, gain: f64, col: i32, missingRight: bool, left: v128): void {
  leaf.gain = gain;
  leaf.feature = col;
  leaf.missingRight = missingRight;
  leaf.left = left;
}

/**
 * Writes the gain of the cut after each cell to `cutGains`, two at a time, and returns the largest.
 * With sums G and H, and g and h on the left, the gain is G²/H + H (g - h G/H)² / h (H - h). Only
 * the fraction varies, so only that is written.
 */
function scoreCuts(first: usize, count: i32, skipped: v128, mean: f64, hessian: f64): f64 {
  const shift = countBits;
  const rounder = f64x2.splat(ROUNDER);
  const gradientBias = i64x2.sub(rounder, i64x2.splat(i64x2.extract_lane(skipped, 0)));
  const hessianBias = i64x2.sub(rounder, i64x2.splat(i64(hessianOf(skipped))));
  const penalised = f64x2.splat(ROUNDER - l2);
  const means = f64x2.splat(mean);
  const hessians = f64x2.splat(hessian);
  let largest = f64x2.splat(0);
  // An odd count starts with one cell in both lanes.
  let a = v128.load(first);
  let at = usize(count & 1 ? 0 : 8);
  for (const end = usize(count) * 8; at < end; at += 16) {
    const b = v128.load(first + 2 * at);
    const g = f64x2.sub(i64x2.add(v128.shuffle<i64>(a, b, 0, 2), gradientBias), rounder);
    const bare = i64x2.add(i64x2.shr_u(v128.shuffle<i64>(a, b, 1, 3), shift), hessianBias);
    const h = f64x2.sub(bare, penalised);
    const excess = f64x2.sub(g, f64x2.mul(h, means));
    const gains = f64x2.div(f64x2.mul(excess, excess), f64x2.mul(h, f64x2.sub(hessians, h)));
    v128.store(at, gains, cutGains - 8);
    largest = f64x2.pmax(largest, gains);
    a = v128.load(first + 2 * at, CELL_BYTES);
  }
  return max(f64x2.extract_lane(largest, 0), f64x2.extract_lane(largest, 1));
}

/** `scoreCuts` under monotonic constraints. */
function scoreBoundedCuts(
  leaf: Leaf,
  first: usize,
  count: i32,
  skipped: v128,
  direction: i32,
): f64 {
  let largest = -Infinity;
  for (let cut = 0; cut < count; cut++) {
    const left = i64x2.sub(v128.load(first + cut * CELL_BYTES), skipped);
    const gain = inline.always(gainOf(leaf, left, direction));
    store<f64>(cutGains + cut * 8, gain);
    if (gain > largest) largest = gain;
  }
  return largest;
}

/** Ties go to the first column, then to missing values on the right, then to the cut farthest from them. */
function scanOrdered(leaf: Leaf, col: i32, missingRight: bool): void {
  const cells = cellsOf(leaf, col);
  const cutCount = columnAt(col).binCount - 1;
  const skipped = missingRight ? v128.load(cells) : i64x2.splat(0);
  const below = sizeOf(skipped);
  const all = sizeOf(leaf.total) + below;
  let first = inline.always(firstWhere(cells + CELL_BYTES, cutCount, below, false));
  const end = inline.always(firstWhere(cells + CELL_BYTES, cutCount, all, true));
  if (end <= first) return;
  let count = i32((end - first) / CELL_BYTES);
  if (settings.randomCuts) {
    first += randomBelow(count) * CELL_BYTES;
    count = 1;
  }
  const direction = columnAt(col).direction;
  let score: f64;
  let gain: f64;
  if (direction === 0 && leaf.lowest === -Infinity && leaf.highest === Infinity) {
    const hessian = hessianOf(leaf.total) + 2 * l2;
    const mean = gradientOf(leaf.total) / hessian;
    score = scoreCuts(first, count, skipped, mean, hessian);
    gain = hessian * (mean * mean + score);
  } else {
    score = scoreBoundedCuts(leaf, first, count, skipped, direction);
    gain = score;
  }
  if (!(gain > leaf.gain)) return;

  let best = missingRight ? 0 : count - 1;
  while (load<f64>(cutGains + best * 8) !== score) best += missingRight ? 1 : -1;
  const cell = first + best * CELL_BYTES;
  takeSplit(leaf, gain, col, missingRight, i64x2.sub(v128.load(cell), skipped));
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
  for (let bin = 0; bin < columnAt(col).binCount; bin++) {
    const cell = cellOfBin(cellsOf(leaf, col), bin);
    if (hessianOf(cell) * rowsPerHessian < CATEGORY_SUPPORT) continue;
    const ratio = gradientOf(cell) / (hessianOf(cell) + CATEGORY_SUPPORT / hessianUnit);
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
  const only = settings.randomCuts && most > 0 ? 1 + randomBelow(most) : 0;
  for (let count = 1; count <= most; count++) {
    const bin = load<i32>(first + (count - 1) * direction * 4);
    left = i64x2.add(left, cellOfBin(cellsOf(leaf, col), bin));
    if (!isEnough(sizeOf(left)) || !isEnough(sizeOf(leaf.total) - sizeOf(left))) continue;
    if (only > 0 && count !== only) continue;
    const gain = inline.always(gainOf(leaf, left, 0));
    if (gain <= leaf.gain) continue;
    takeSplit(leaf, gain, col, true, left);
    bestCount = count;
  }
  if (bestCount === 0) return;
  memory.fill(setOf(leaf), 0xff, SET_BYTES);
  for (let i = 0; i < bestCount; i++) {
    const bin = load<i32>(first + i * direction * 4);
    const byte = setOf(leaf) + (bin >> 3);
    store<u8>(byte, i32(load<u8>(byte)) & ~(1 << (bin & 7)));
    if (bin === 0) leaf.missingRight = false;
  }
}

/** Sets the leaf's split, or its `feature` to -1 if none gains anything. */
export function findSplit(leaf: Leaf): void {
  const own = -gradientOf(leaf.total) * stepOf(leaf, leaf.total);
  leaf.gain = own;
  leaf.feature = -1;
  for (let index = 0, wanted = settings.columnsPerSplit; wanted > 0; index++) {
    const remaining = settings.columnsPerTree - index;
    if (!inline.always(isDrawn(wanted, remaining))) continue;
    wanted--;
    const col = drawnColumn(index);
    if (columnAt(col).categorical) {
      const count = sortCategories(leaf, col);
      if (count < 2) continue;
      scanCategories(leaf, col, sortedBins, 1, (count + 1) / 2);
      scanCategories(leaf, col, sortedBins + (count - 1) * 4, -1, (count + 1) / 2 - 1);
    } else {
      scanOrdered(leaf, col, true);
      if (countOf(v128.load(cellsOf(leaf, col))) > 0) scanOrdered(leaf, col, false);
    }
  }
  leaf.gain -= own;
}
