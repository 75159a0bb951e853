// The criterion for classes. A cut costs each side's impurity times its weight. Its "sides"
// are a vector for each run of the open node, with its weight on the left and on the right.
import { logOf } from "../../statistics/exp-log.as";
import { runCount, runWeight } from "./class-runs.as";
import { settings } from "./settings.as";

export const SIDE_BYTES = 16;

// V8 rebuilds a vector constant from integers at each use, so a load from memory is quicker.
const LEFTWARD = memory.data<f64>([1, -1], 16);
const SMALLEST = memory.data<f64>([f64.MIN_NORMAL_VALUE, f64.MIN_NORMAL_VALUE], 16);

export function moveAllRight(sides: usize): void {
  for (let run = 0; run < runCount; run++)
    v128.store(sides + run * SIDE_BYTES, f64x2(0, runWeight(run)));
}

export function movedLeft(side: v128, weight: f64): v128 {
  return f64x2.add(side, f64x2.mul(f64x2.splat(weight), v128.load(LEFTWARD)));
}

export function moveLeft(sides: usize, run: i32, weight: f64): void {
  const side = sides + run * SIDE_BYTES;
  v128.store(side, inline.always(movedLeft(v128.load(side), weight)));
}

function xLogX(x: v128): v128 {
  return f64x2.mul(x, inline.always(logOf(f64x2.pmax(x, v128.load(SMALLEST)))));
}

/** Rounding can leave a weight just below 0, and its size is as near the truth. */
function weightsAt(side: usize): v128 {
  return f64x2.abs(v128.load(side));
}

function entropyCosts(sides: usize): v128 {
  let total = f64x2.splat(0);
  let terms = total;
  for (let side = sides, end = sides + runCount * SIDE_BYTES; side < end; side += SIDE_BYTES) {
    const weights = weightsAt(side);
    total = f64x2.add(total, weights);
    terms = f64x2.add(terms, xLogX(weights));
  }
  return f64x2.sub(xLogX(total), terms);
}

/** A node that is split has two runs or more. */
function giniCosts(sides: usize): v128 {
  const first = weightsAt(sides);
  const second = weightsAt(sides + SIDE_BYTES);
  let total = f64x2.add(first, second);
  let pairs = f64x2.mul(first, second);
  for (
    let side = sides + 2 * SIDE_BYTES, end = sides + runCount * SIDE_BYTES;
    side < end;
    side += SIDE_BYTES
  ) {
    const weights = weightsAt(side);
    pairs = f64x2.add(pairs, f64x2.mul(total, weights));
    total = f64x2.add(total, weights);
  }
  // Summing products of unlike classes gives w - Σc²/w with nothing to cancel.
  return f64x2.div(f64x2.add(pairs, pairs), f64x2.pmax(total, v128.load(SMALLEST)));
}

export function sideCosts(sides: usize): v128 {
  return settings.entropy ? entropyCosts(sides) : inline.always(giniCosts(sides));
}

export function totalCost(costs: v128): f64 {
  return f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
}
