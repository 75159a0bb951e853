// Finds a leaf's best cut in a column whose bins have an order.
import { ROUNDER } from "../statistics/rounding.as";
import { randomBelow } from "../tree/random.as";
import { columnAt } from "./columns.as";
import { gainOf, takeSplit } from "./gain.as";
import { Leaf } from "./leaf.as";
import { settings } from "./settings.as";
import { CELL_BYTES, countOf, gradientOf, hessianOf, sizeOf } from "./sums.as";
import { tree } from "./tree-state.as";

/** Up to this many cuts, checking the sides of each is quicker than finding those that pass. */
const FEW_CUTS = 24;

/** Works out once what all of a leaf's cuts are scored by. */
export function prepareCuts(leaf: Leaf): void {
  leaf.hessian = hessianOf(leaf.total) + 2 * tree.l2;
  leaf.mean = gradientOf(leaf.total) / leaf.hessian;
  leaf.mostRows = leaf.rowCount - settings.minLeaf;
  leaf.mostHessian = i64(u64(sizeOf(leaf.total)) >> tree.countBits) - tree.minHessian;
}

/** `select` for two conditions at once, which the compiler would otherwise branch on. */
function ifEnough(size: u64, mask: u32, fewest: u32, least: u64, yes: usize, no: usize): usize {
  return select(select(yes, no, size >= least), no, (u32(size) & mask) >= fewest);
}

/**
 * The cuts with enough on both sides are neighbours. Two bisections run side by side, and give the
 * address of the first one's cell in the low half, and that after the last one's in the high half.
 */
function allowedCuts(cuts: usize, count: i32, below: u64, total: u64): u64 {
  const mask = (1 << tree.countBits) - 1;
  const fewest = settings.minLeaf;
  const least = u64(tree.minHessian) << tree.countBits;
  const all = total + below;
  let first = cuts;
  let end = cuts;
  let places = count + 1;
  do {
    const half = usize(places >> 1) * CELL_BYTES;
    const left = load<u64>(first + half - 8) - below;
    const right = all - load<u64>(end + half - 8);
    first = inline.always(ifEnough(left, mask, fewest, least, first, first + half));
    end = inline.always(ifEnough(right, mask, fewest, least, end + half, end));
    places -= places >> 1;
  } while (places > 1);
  return (u64(end) << 32) | u64(first);
}

/**
 * Writes the gain of the cut after each cell to `gains`, two at a time, and returns the largest.
 * With sums G and H, and g and h on the left, the gain is G²/H + H (g - h G/H)² / h (H - h). Only
 * the fraction varies, so only that is written. With `checks`, a cut with too little on a side has NaN.
 */
function scoreCuts(
  leaf: Leaf,
  first: usize,
  count: i32,
  skipped: v128,
  gains: usize,
  checks: bool,
): f64 {
  const shift = tree.countBits;
  const rounder = f64x2.splat(ROUNDER);
  const gradientBias = i64x2.sub(rounder, v128.shuffle<i64>(skipped, skipped, 0, 0));
  const below = v128.shuffle<i64>(skipped, skipped, 1, 1);
  const penalised = f64x2.splat(ROUNDER - tree.l2);
  const means = f64x2.splat(leaf.mean);
  const hessians = f64x2.splat(leaf.hessian);
  const mask = i64x2.splat((1 << shift) - 1);
  const fewestRows = i64x2.splat(settings.minLeaf);
  const mostRows = i64x2.splat(leaf.mostRows);
  const leastHessian = i64x2.splat(tree.minHessian);
  const mostHessian = i64x2.splat(leaf.mostHessian);
  const end = first + usize(count) * CELL_BYTES;
  let largest = f64x2.splat(-Infinity);
  // An odd count starts with one cell in both lanes.
  let a = v128.load(first);
  let at = first + (~count & 1) * CELL_BYTES;
  let to = gains - (count & 1) * 8;
  do {
    const b = v128.load(at);
    const g = f64x2.sub(i64x2.add(v128.shuffle<i64>(a, b, 0, 2), gradientBias), rounder);
    const sizes = i64x2.sub(v128.shuffle<i64>(a, b, 1, 3), below);
    const bare = i64x2.shr_u(sizes, shift);
    const h = f64x2.sub(i64x2.add(bare, rounder), penalised);
    const excess = f64x2.sub(g, f64x2.mul(h, means));
    let pair = f64x2.div(f64x2.mul(excess, excess), f64x2.mul(h, f64x2.sub(hessians, h)));
    if (checks) {
      const rows = v128.and(sizes, mask);
      const byRows = v128.or(i64x2.sub(rows, fewestRows), i64x2.sub(mostRows, rows));
      const byHessian = v128.or(i64x2.sub(bare, leastHessian), i64x2.sub(mostHessian, bare));
      pair = v128.or(pair, i64x2.lt_s(v128.or(byRows, byHessian), i64x2.splat(0)));
    }
    v128.store(to, pair);
    largest = f64x2.pmax(largest, pair);
    a = v128.load(at, CELL_BYTES);
    at += 2 * CELL_BYTES;
    to += 16;
  } while (at < end);
  return f64x2.extract_lane(f64x2.pmax(largest, v128.shuffle<i64>(largest, largest, 1, 1)), 0);
}

/** `scoreCuts` under monotonic constraints. */
function scoreBoundedCuts(
  leaf: Leaf,
  first: usize,
  count: i32,
  skipped: v128,
  gains: usize,
  direction: i32,
): f64 {
  let largest = -Infinity;
  for (let cut = 0; cut < count; cut++) {
    const gain = gainOf(leaf, i64x2.sub(v128.load(first + cut * CELL_BYTES), skipped), direction);
    store<f64>(gains + cut * 8, gain);
    if (gain > largest) largest = gain;
  }
  return largest;
}

/** Ties go to the first column, then to missing values on the right, then to the cut farthest from them. */
function scanCuts(leaf: Leaf, col: i32, missingRight: bool, gains: usize): void {
  const column = columnAt(col);
  const cells = leaf.histogram + column.cells;
  const skipped = missingRight ? v128.load(cells) : i64x2.splat(0);
  const isFree = column.direction === 0 && !leaf.isBounded;
  let first = cells + CELL_BYTES;
  let count = column.binCount - 1;
  let score: f64;
  if (count <= FEW_CUTS && isFree && !settings.randomCuts) {
    score = inline.always(scoreCuts(leaf, first, count, skipped, gains, true));
  } else {
    const allowed = allowedCuts(first, count, sizeOf(skipped), sizeOf(leaf.total));
    first = usize(allowed);
    const end = usize(allowed >> 32);
    if (end <= first) return;
    count = i32((end - first) / CELL_BYTES);
    if (settings.randomCuts) {
      first += randomBelow(count) * CELL_BYTES;
      count = 1;
    }
    score = isFree
      ? inline.always(scoreCuts(leaf, first, count, skipped, gains, false))
      : scoreBoundedCuts(leaf, first, count, skipped, gains, column.direction);
  }
  const gain = isFree ? leaf.hessian * (leaf.mean * leaf.mean + score) : score;
  if (!(gain > leaf.gain)) return;

  let best = missingRight ? 0 : count - 1;
  while (load<f64>(gains + best * 8) !== score) best += missingRight ? 1 : -1;
  const cell = first + best * CELL_BYTES;
  takeSplit(leaf, gain, col, missingRight, i64x2.sub(v128.load(cell), skipped));
  leaf.cut = i32((cell - cells) / CELL_BYTES);
}

/** Improves the leaf's split if the column can. `gains` is scratch memory. */
export function scanOrdered(leaf: Leaf, col: i32, gains: usize): void {
  scanCuts(leaf, col, true, gains);
  const column = columnAt(col);
  if (column.hasMissing && countOf(v128.load(leaf.histogram + column.cells)) > 0)
    scanCuts(leaf, col, false, gains);
}
