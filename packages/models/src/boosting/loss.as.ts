// Log loss, over logits that lie class after class, with an even number of rows for each.

import { expOfNegative, logOf } from "../statistics/exp-log.as";
import { ROUNDER } from "../statistics/rounding.as";
import { reserve } from "../tree/layout.as";
import { CELL_BYTES, gradients } from "./histogram.as";
import { countBits, unit } from "./sums.as";

let classes: i32 = 0;
let classBytes: i32 = 0;
let labels: usize = 0;
let weights: usize = 0;
let logits: usize = 0;
let probabilities: usize = 0;

/** Labels and weights are f64. */
export function planLoss(rows: i32, classCount: i32, rowLabels: usize, rowWeights: usize): void {
  classes = classCount;
  classBytes = ((rows + 1) & ~1) * 8;
  labels = rowLabels;
  weights = rowWeights;
  logits = reserve(classes, classBytes);
  probabilities = reserve(classes, classBytes);
}

export function logitsOf(label: i32): usize {
  return logits + label * classBytes;
}

export function startLogits(label: i32, logit: f64): void {
  for (let at = 0; at < classBytes; at += 8) store<f64>(logitsOf(label) + at, logit);
}

export function updateProbabilities(): void {
  const from = logits;
  const to = probabilities;
  const stride = classBytes;
  const allBytes = classes * stride;
  for (let pair = 0; pair < stride; pair += 16) {
    let largest = v128.load(from + pair);
    for (let at = pair + stride; at < allBytes; at += stride)
      largest = f64x2.pmax(largest, v128.load(from + at));
    let total = f64x2.splat(0);
    for (let at = pair; at < allBytes; at += stride) {
      const power = inline.always(expOfNegative(f64x2.sub(v128.load(from + at), largest)));
      v128.store(to + at, power);
      total = f64x2.add(total, power);
    }
    for (let at = pair; at < allBytes; at += stride)
      v128.store(to + at, f64x2.div(v128.load(to + at), total));
  }
}

/** Writes each row's cell for one class: gradient `w (p - y)`, hessian `w p (1 - p)`, and count 1. */
export function updateGradients(label: i32): void {
  const from = probabilities + label * classBytes;
  const one = f64x2.splat(1);
  const rounder = f64x2.splat(ROUNDER);
  const perUnit = f64x2.splat(1 / unit);
  const target = f64x2.splat(label);
  const oneRow = i64x2.splat(1);
  const shift = countBits;
  const rowLabels = labels;
  const rowWeights = weights;
  for (let at = 0, end = classBytes, cell = gradients; at < end; at += 16, cell += 2 * CELL_BYTES) {
    const p = v128.load(from + at);
    const y = v128.and(one, f64x2.eq(v128.load(rowLabels + at), target));
    const weight = f64x2.mul(v128.load(rowWeights + at), perUnit);
    const gradient = f64x2.mul(weight, f64x2.sub(p, y));
    const hessian = f64x2.mul(f64x2.mul(weight, p), f64x2.sub(one, p));
    const low = i64x2.sub(f64x2.add(gradient, rounder), rounder);
    const high = v128.or(i64x2.shl(i64x2.sub(f64x2.add(hessian, rounder), rounder), shift), oneRow);
    v128.store(cell, v128.shuffle<i64>(low, high, 0, 2));
    v128.store(cell, v128.shuffle<i64>(low, high, 1, 3), CELL_BYTES);
  }
}

/** The weighted mean loss over a list of rows, as of the last `updateProbabilities`. */
export function meanLoss(list: usize, count: i32): f64 {
  let loss: f64 = 0;
  let total: f64 = 0;
  for (let i = 0; i < count; i++) {
    const at = load<u32>(list + i * 4) * 8;
    const weight = load<f64>(weights + at);
    const probability = load<f64>(probabilities + i32(load<f64>(labels + at)) * classBytes + at);
    loss -= weight * f64x2.extract_lane(logOf(f64x2.splat(probability)), 0);
    total += weight;
  }
  return loss / total;
}
