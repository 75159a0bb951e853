// Losses from the last layer's sums, two rows at a time. Each function writes the loss's derivatives
// by those sums to `errors`, and returns the weighted sum of losses. Logits become probabilities.
//
// Sums and errors are panels with a slot for each output and a spare one. A panel of targets has a
// slot of classes or numbers and a slot of weights. A logit's target is `hit` for its class, else `miss`.
import { sumOfLanes } from "@sepal/linalg/src/product/outer.as";
import { addProduct, SLOT } from "@sepal/linalg/src/product/panels.as";
import {
  expOf,
  expOfNegative,
  logisticFrom,
  logOf,
  ones,
  tanhOfHalf,
} from "../statistics/exp-log.as";

/** Where a pair of rows starts, among panels of `slots` slots. */
function pairOffset(pair: i32, slots: i32): usize {
  return (pair >> 1) * slots * SLOT + (pair & 1) * 16;
}

function targetOf(labels: v128, code: v128, hit: f64, miss: f64): v128 {
  return v128.bitselect(f64x2.splat(hit), f64x2.splat(miss), f64x2.eq(labels, code));
}

export function softmaxLoss(
  logits: usize,
  errors: usize,
  outputs: i32,
  targets: usize,
  panels: i32,
  hit: f64,
  miss: f64,
): f64 {
  const zero = f64x2.splat(0);
  let sum = zero;
  for (let pair = 0; pair < 2 * panels; pair++) {
    const start = logits + pairOffset(pair, outputs + 1);
    const end = start + outputs * SLOT;
    const labels = v128.load(targets + pairOffset(pair, 2));
    const weights = v128.load(targets + pairOffset(pair, 2), 32);
    let largest = v128.load(start);
    for (let at = start + SLOT; at < end; at += SLOT) largest = f64x2.pmax(largest, v128.load(at));

    let total = zero;
    let reward = zero;
    for (let at = start, code = zero; at < end; at += SLOT, code = f64x2.add(code, ones())) {
      const z = f64x2.sub(v128.load(at), largest);
      const power = inline.always(expOfNegative(z));
      v128.store(at, power);
      total = f64x2.add(total, power);
      reward = addProduct(reward, targetOf(labels, code, hit, miss), z);
    }
    sum = addProduct(sum, weights, f64x2.sub(inline.always(logOf(total)), reward));

    const share = f64x2.div(ones(), total);
    for (let at = start, code = zero; at < end; at += SLOT, code = f64x2.add(code, ones())) {
      const probability = f64x2.mul(v128.load(at), share);
      const error = f64x2.sub(probability, targetOf(labels, code, hit, miss));
      v128.store(at, probability);
      v128.store(at - logits + errors, f64x2.mul(weights, error));
    }
  }
  return sumOfLanes(sum);
}

/** A logistic function on each output. A lone output stands for the second of two classes. */
export function sigmoidLoss(
  logits: usize,
  errors: usize,
  outputs: i32,
  targets: usize,
  panels: i32,
  hit: f64,
  miss: f64,
): f64 {
  // A pass of its own keeps the chains of dependent operations short, so that more of them overlap.
  for (let pair = 0; pair < 2 * panels; pair++) {
    const start = pairOffset(pair, outputs + 1);
    for (let at = start; at < start + outputs * SLOT; at += SLOT) {
      v128.store(errors + at, inline.always(tanhOfHalf(v128.load(logits + at))));
    }
  }
  const zero = f64x2.splat(0);
  const logsOfTwo = f64x2.splat(outputs * Math.LN2);
  let sum = zero;
  for (let pair = 0; pair < 2 * panels; pair++) {
    const start = pairOffset(pair, outputs + 1);
    const labels = v128.load(targets + pairOffset(pair, 2));
    const weights = v128.load(targets + pairOffset(pair, 2), 32);
    // An output's loss is max(z, 0) - target z + ln 2 - ln(1 + |tanh(z / 2)|). One logarithm serves
    // them all: each factor is at most 2, and there are at most 1,000.
    let linear = logsOfTwo;
    let product = ones();
    let code = outputs === 1 ? ones() : zero;
    for (let at = start; at < start + outputs * SLOT; at += SLOT, code = f64x2.add(code, ones())) {
      const z = v128.load(logits + at);
      const tanh = v128.load(errors + at);
      const probability = logisticFrom(tanh);
      const target = inline.always(targetOf(labels, code, hit, miss));
      v128.store(logits + at, probability);
      v128.store(errors + at, f64x2.mul(weights, f64x2.sub(probability, target)));
      linear = f64x2.add(linear, f64x2.sub(f64x2.pmax(z, zero), f64x2.mul(target, z)));
      product = addProduct(product, product, f64x2.abs(tanh));
    }
    const loss = f64x2.sub(linear, inline.always(logOf(product)));
    sum = addProduct(sum, weights, f64x2.pmax(loss, zero));
  }
  return sumOfLanes(sum);
}

/** Half the squared error of a lone output. */
export function squaredLoss(outputs: usize, errors: usize, targets: usize, panels: i32): f64 {
  let sum = f64x2.splat(0);
  for (let pair = 0; pair < 2 * panels; pair++) {
    const at = pairOffset(pair, 2);
    const error = f64x2.sub(v128.load(outputs + at), v128.load(targets + at));
    const weighted = f64x2.mul(v128.load(targets + at, 32), error);
    v128.store(errors + at, weighted);
    sum = addProduct(sum, weighted, error);
  }
  return sumOfLanes(sum) / 2;
}

/** Half the Poisson deviance of a lone output, which is the logarithm of the mean. */
export function poissonLoss(outputs: usize, errors: usize, targets: usize, panels: i32): f64 {
  let sum = f64x2.splat(0);
  for (let pair = 0; pair < 2 * panels; pair++) {
    const at = pairOffset(pair, 2);
    const z = v128.load(outputs + at);
    const target = v128.load(targets + at);
    const weights = v128.load(targets + at, 32);
    const error = f64x2.sub(inline.always(expOf(z)), target);
    const logOfTarget = inline.always(logOf(f64x2.pmax(target, f64x2.splat(f64.MIN_NORMAL_VALUE))));
    v128.store(errors + at, f64x2.mul(weights, error));
    sum = addProduct(sum, weights, addProduct(error, target, f64x2.sub(logOfTarget, z)));
  }
  return sumOfLanes(sum);
}
