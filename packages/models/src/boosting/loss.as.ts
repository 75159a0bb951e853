// The losses and their derivatives, for two rows at a time. `at` is a row's offset in bytes.
import { expOfNegative, logOf, ones } from "../statistics/exp-log.as";
import { ROUNDER } from "../statistics/rounding.as";
import { LOGISTIC, PINBALL, POISSON, SOFTMAX, SQUARED, settings } from "./settings.as";
import { BLOCK_ROWS, nextBlock, scratchOf, TIE_COUNT } from "./shards.as";
import { CELL_BYTES, setUnits } from "./sums.as";
import { tree } from "./tree-state.as";

/** Keeps the Poisson rate finite, whatever the learning rate. */
const MAX_LOG_RATE: f64 = 300;
const NEAR_LOG_RATIO: f64 = 1e-5;
/** Stands for 0 under a logarithm or a division. */
const TINY: f64 = 1e-200;
/** Where more rows than this sit exactly on their target, they get no pinball gradient. */
const MAX_TIED_SHARE: f64 = 0.05;

export function scoresOf(output: i32): usize {
  return settings.scores + usize(output) * settings.rows * 8;
}

function sumOf(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/** The offset after the last row of the block that starts at `first`, of those before row `end`. */
function blockEnd(first: i32, end: i32): usize {
  return usize(min(first + BLOCK_ROWS, end)) * 8;
}

function setBlockSums(first: i32, a: v128, b: v128): void {
  v128.store(settings.blockSums + (first / BLOCK_ROWS) * 16, f64x2(sumOf(a), sumOf(b)));
}

/** The totals of both sums, over the blocks that have a row from `start` up to `end`. */
function totalOfBlocks(start: i32, end: i32): v128 {
  let total = f64x2.splat(0);
  for (let block = start / BLOCK_ROWS; block * BLOCK_ROWS < end; block++)
    total = f64x2.add(total, v128.load(settings.blockSums + block * 16));
  return total;
}

function logistic(logit: v128): v128 {
  const power = inline.always(expOfNegative(f64x2.neg(f64x2.abs(logit))));
  const above = v128.bitselect(ones(), power, f64x2.gt(logit, f64x2.splat(0)));
  return f64x2.div(above, f64x2.add(ones(), power));
}

function softmax(from: usize, to: usize, stride: usize, end: usize): void {
  let largest = v128.load(from);
  for (let at = stride; at < end; at += stride) largest = f64x2.pmax(largest, v128.load(from + at));
  let total = f64x2.splat(0);
  for (let at: usize = 0; at < end; at += stride) {
    const power = inline.always(expOfNegative(f64x2.sub(v128.load(from + at), largest)));
    v128.store(to + at, power);
    total = f64x2.add(total, power);
  }
  for (let at: usize = 0; at < end; at += stride)
    v128.store(to + at, f64x2.div(v128.load(to + at), total));
}

/** Turns scores into probabilities or rates. For the other losses they are one and the same array. */
export function updatePredictions(shard: i32): void {
  const loss = settings.loss;
  const from = settings.scores;
  const to = settings.predictions;
  const stride = usize(settings.rows) * 8;
  const end = stride * settings.outputCount;
  const highest = f64x2.splat(MAX_LOG_RATE);
  if (from === to) return;
  for (let first = shard * BLOCK_ROWS; first < settings.rows; first = nextBlock(first)) {
    const last = blockEnd(first, settings.rows);
    let at = usize(first) * 8;
    do {
      const score = v128.load(from + at);
      if (loss === LOGISTIC) v128.store(to + at, inline.always(logistic(score)));
      else if (loss === POISSON) v128.store(to + at, expOfNegative(f64x2.pmin(score, highest)));
      else inline.always(softmax(from + at, to + at, stride, end));
      at += 16;
    } while (at < last);
  }
}

/** Counts a shard's rows that sit exactly on their target. */
export function countTies(shard: i32): void {
  let ties = 0;
  for (let first = shard * BLOCK_ROWS; first < settings.trainingCount; first = nextBlock(first)) {
    for (
      let at = usize(first) * 8, end = blockEnd(first, settings.trainingCount);
      at < end;
      at += 8
    )
      ties += i32(load<f64>(settings.scores + at) === load<f64>(settings.targets + at));
  }
  store<i32>(scratchOf(shard), ties, TIE_COUNT);
}

/** The pinball loss's slope at an error of 0, where any from `-quantile` to `1 - quantile` is right. */
function slopeAtTies(): f64 {
  let ties = 0;
  for (let shard = 0; shard < settings.shardCount; shard++)
    ties += load<i32>(scratchOf(shard), TIE_COUNT);
  // Among mostly zeros, the zeros would have the gradient of all other rows, and nothing would split.
  return ties > max(1, MAX_TIED_SHARE * settings.trainingCount) ? 0 : -settings.quantile;
}

function parameterOf(loss: i32): v128 {
  return f64x2.splat(loss === PINBALL ? slopeAtTies() : f64(tree.output));
}

/** `parameter` is the class for softmax, and `slopeAtTies` for the pinball loss. */
function gradientAt(loss: i32, prediction: v128, target: v128, parameter: v128): v128 {
  if (loss === SOFTMAX) return f64x2.sub(prediction, v128.and(ones(), f64x2.eq(target, parameter)));
  if (loss !== PINBALL) return f64x2.sub(prediction, target);
  const isOver = v128.and(ones(), f64x2.gt(prediction, target));
  const slope = f64x2.sub(isOver, f64x2.splat(settings.quantile));
  return v128.bitselect(parameter, slope, f64x2.eq(prediction, target));
}

function hessianAt(loss: i32, prediction: v128, weight: v128): v128 {
  if (loss === SQUARED || loss === PINBALL) return weight;
  const scaled = f64x2.mul(weight, prediction);
  return loss === POISSON ? scaled : f64x2.mul(scaled, f64x2.sub(ones(), prediction));
}

/** Dividing by a power of two is exact, so equal sums stay equal. */
function powerOfTwoAbove(value: f64): f64 {
  return reinterpret<f64>(((reinterpret<u64>(max(value, TINY)) >> 52) + 1) << 52);
}

/** A regressor's errors have no bound and shrink as trees are added, so each tree measures them afresh. */
export function measureGradients(shard: i32): void {
  const loss = settings.loss;
  const parameter = parameterOf(loss);
  const predictions = settings.predictions;
  const targets = settings.targets;
  const weights = settings.weights;
  for (let first = shard * BLOCK_ROWS; first < settings.heldOutStart; first = nextBlock(first)) {
    const end = blockEnd(first, settings.heldOutStart);
    let gradients = f64x2.splat(0);
    let hessians = f64x2.splat(0);
    let at = usize(first) * 8;
    do {
      const prediction = v128.load(predictions + at);
      const weight = v128.load(weights + at);
      const slope = inline.always(gradientAt(loss, prediction, v128.load(targets + at), parameter));
      gradients = f64x2.add(gradients, f64x2.mul(weight, f64x2.abs(slope)));
      hessians = f64x2.add(hessians, inline.always(hessianAt(loss, prediction, weight)));
      at += 16;
    } while (at < end);
    setBlockSums(first, gradients, hessians);
  }
}

/** For a regressor, it comes after `measureGradients`. */
export function chooseUnits(): void {
  if (settings.loss === LOGISTIC || settings.loss === SOFTMAX) {
    setUnits(settings.totalWeight, settings.totalWeight / 4);
    return;
  }
  const sums = totalOfBlocks(0, settings.heldOutStart);
  const hessians = powerOfTwoAbove(f64x2.extract_lane(sums, 1));
  setUnits(powerOfTwoAbove(f64x2.extract_lane(sums, 0)), hessians);
}

/** Writes each training row's cell for the open tree: its weighted gradient and hessian, and count 1. */
export function updateGradients(shard: i32): void {
  const loss = settings.loss;
  const parameter = parameterOf(loss);
  const predictions = settings.predictions + usize(tree.output) * settings.rows * 8;
  const targets = settings.targets;
  const weights = settings.weights;
  const cells = settings.gradients;
  const rounder = f64x2.splat(ROUNDER);
  const perGradientUnit = f64x2.splat(1 / tree.gradientUnit);
  const perHessianUnit = f64x2.splat(1 / tree.hessianUnit);
  const oneRow = i64x2.splat(1);
  const shift = tree.countBits;
  for (let first = shard * BLOCK_ROWS; first < settings.heldOutStart; first = nextBlock(first)) {
    const end = blockEnd(first, settings.heldOutStart);
    let at = usize(first) * 8;
    do {
      const prediction = v128.load(predictions + at);
      const weight = v128.load(weights + at);
      const slope = inline.always(gradientAt(loss, prediction, v128.load(targets + at), parameter));
      const gradient = f64x2.mul(f64x2.mul(weight, perGradientUnit), slope);
      const hessian = inline.always(hessianAt(loss, prediction, f64x2.mul(weight, perHessianUnit)));
      const low = i64x2.sub(f64x2.add(gradient, rounder), rounder);
      const bare = i64x2.sub(f64x2.add(hessian, rounder), rounder);
      const high = v128.or(i64x2.shl(bare, shift), oneRow);
      v128.store(cells + 2 * at, v128.shuffle<i64>(low, high, 0, 2));
      v128.store(cells + 2 * at, v128.shuffle<i64>(low, high, 1, 3), CELL_BYTES);
      at += 16;
    } while (at < end);
  }
}

function probabilityOfClass(at: usize): f64 {
  const label = usize(load<f64>(settings.targets + at));
  return load<f64>(settings.predictions + label * settings.rows * 8 + at);
}

/** Where the rate is near the target, the terms cancel, and their series takes over. */
function deviance(score: v128, target: v128, error: v128): v128 {
  const logRatio = f64x2.sub(logOf(f64x2.pmax(target, f64x2.splat(TINY))), score);
  const term = f64x2.mul(target, logRatio);
  const isNear = f64x2.lt(f64x2.abs(logRatio), f64x2.splat(NEAR_LOG_RATIO));
  const half = f64x2.add(term, error);
  return v128.bitselect(f64x2.mul(term, logRatio), f64x2.add(half, half), isNear);
}

/** Log loss, squared error, pinball loss or Poisson deviance. */
function lossAt(loss: i32, at: usize): v128 {
  const score = v128.load(settings.scores + at);
  const target = v128.load(settings.targets + at);
  const error = f64x2.sub(v128.load(settings.predictions + at), target);
  if (loss === SQUARED) return f64x2.mul(error, error);
  if (loss === PINBALL) return f64x2.mul(error, gradientAt(loss, score, target, ones()));
  if (loss === POISSON) return deviance(score, target, error);
  const probability =
    loss === SOFTMAX
      ? f64x2(probabilityOfClass(at), probabilityOfClass(at + 8))
      : logistic(v128.bitselect(score, f64x2.neg(score), f64x2.eq(target, ones())));
  return f64x2.neg(logOf(probability));
}

/** Sums the loss of a shard's held-out rows, as of the last `updatePredictions`. */
export function measureLoss(shard: i32): void {
  const loss = settings.loss;
  for (let first = shard * BLOCK_ROWS; first < settings.rows; first = nextBlock(first)) {
    const end = blockEnd(first, settings.rows);
    let losses = f64x2.splat(0);
    let weights = f64x2.splat(0);
    for (let at = usize(max(first, settings.heldOutStart)) * 8; at < end; at += 16) {
      const weight = v128.load(settings.weights + at);
      losses = f64x2.add(losses, f64x2.mul(weight, inline.always(lossAt(loss, at))));
      weights = f64x2.add(weights, weight);
    }
    setBlockSums(first, losses, weights);
  }
}

/** The weighted mean of what `measureLoss` found. */
export function heldOutLoss(): f64 {
  const sums = totalOfBlocks(settings.heldOutStart, settings.rows);
  return f64x2.extract_lane(sums, 0) / f64x2.extract_lane(sums, 1);
}
