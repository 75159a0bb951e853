// The cost of a cut: each side's impurity times its weight. A vector holds the left and right side.
import { reserve } from "../layout.as";
import { runCount, runWeight } from "./samples.as";

const MEMO_SIZE = 4096;
const memo = memory.data(MEMO_SIZE * 8, 16);

let useEntropy: bool = false;
/** For each run of the open node, its weight on either side of the cut. */
let sides: usize = 0;

export function planCriterion(classes: i32, entropy: bool): void {
  useEntropy = entropy;
  sides = reserve(classes, 16);
}

export function moveAllRight(): void {
  for (let run = 0; run < runCount; run++) v128.store(sides + run * 16, f64x2(0, runWeight(run)));
}

export function moveLeft(run: i32, weight: f64): void {
  const side = sides + run * 16;
  v128.store(side, f64x2.add(v128.load(side), f64x2.mul(f64x2.splat(weight), f64x2(1, -1))));
}

/** Weights are usually small counts, whose logarithms are worth keeping. */
function xLogX(x: f64): f64 {
  const whole = i32(x);
  if (f64(whole) !== x || whole >= MEMO_SIZE) return x * Math.log(x);
  if (whole <= 1) return 0;
  if (load<f64>(memo + whole * 8) === 0) store<f64>(memo + whole * 8, x * Math.log(x));
  return load<f64>(memo + whole * 8);
}

function bothXLogX(pair: v128): v128 {
  return f64x2(xLogX(f64x2.extract_lane(pair, 0)), xLogX(f64x2.extract_lane(pair, 1)));
}

/** Rounding can leave a weight on the right just below 0. */
function weightsAt(side: usize): v128 {
  return f64x2.pmax(f64x2.splat(0), v128.load(side));
}

function entropyCosts(): v128 {
  let total = f64x2.splat(0);
  let terms = total;
  for (let side = sides, end = sides + runCount * 16; side < end; side += 16) {
    const weights = weightsAt(side);
    total = f64x2.add(total, weights);
    terms = f64x2.add(terms, bothXLogX(weights));
  }
  return f64x2.sub(bothXLogX(total), terms);
}

function giniCosts(): v128 {
  let total = f64x2.splat(0);
  let squares = total;
  for (let side = sides, end = sides + runCount * 16; side < end; side += 16) {
    const weights = weightsAt(side);
    total = f64x2.add(total, weights);
    squares = f64x2.add(squares, f64x2.mul(weights, weights));
  }
  return f64x2.sub(total, f64x2.div(squares, f64x2.pmax(total, f64x2.splat(f64.MIN_VALUE))));
}

export function sideCosts(): v128 {
  return useEntropy ? entropyCosts() : inline.always(giniCosts());
}

export function totalCost(costs: v128): f64 {
  return f64x2.extract_lane(costs, 0) + f64x2.extract_lane(costs, 1);
}
