// The steps of training a tabular network, in single precision. A batch has a row for each example.
import { LANES, SLOT } from "@sepal/linalg/src/product/panels.as";
import { addScaled } from "./product.as";

export { sigmoidLoss, softmaxLoss, squaredLoss } from "../dense/loss.as";
export { packTargets } from "../dense/targets.as";
export { drawCurves, embed, findCurveGradient, findPointErrors } from "./curves.as";
export { addIndicators, findIndicatorGradient, sumIndicatorErrors } from "./indicators.as";
export { multiply, sumRows, TILE_COLS, TILE_ROWS, transpose } from "./product.as";
export { SETTINGS } from "./settings.as";

/** Smaller numbers become 0, lest their squares be subnormal, which is slow on many processors. */
const NEGLIGIBLE: f32 = 1e-15;

/** Unlike JavaScript's, it has the same bits in every engine. */
export function logarithm(x: f64): f64 {
  return Math.log(x);
}

/**
 * Hard swish with dropout, in place. `slopes` gets the derivatives. `generator` is the state of four
 * xorshift generators.
 */
export function activate(
  values: usize,
  slopes: usize,
  count: i32,
  dropout: f32,
  generator: usize,
): void {
  const zero = f32x4.splat(0);
  const half = f32x4.splat(0.5);
  const one = f32x4.splat(1);
  const steepness = f32x4.splat(1.0 / 6);
  const boost = f32x4.splat(1 / (1 - dropout));
  const lowestKept = i32x4.splat(<i32>((<f64>dropout - 0.5) * 4294967296.0));
  let bits = v128.load(generator);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    bits = v128.xor(bits, i32x4.shl(bits, 13));
    bits = v128.xor(bits, i32x4.shr_u(bits, 17));
    bits = v128.xor(bits, i32x4.shl(bits, 5));
    const kept = v128.and(boost, i32x4.ge_s(bits, lowestKept));
    const sum = v128.load(values + at);
    const tilt = f32x4.mul(sum, steepness);
    const ramp = f32x4.add(half, tilt);
    const gate = f32x4.pmin(f32x4.pmax(ramp, zero), one);
    const slope = f32x4.add(gate, v128.and(tilt, f32x4.eq(gate, ramp)));
    v128.store(values + at, f32x4.mul(f32x4.mul(sum, gate), kept));
    v128.store(slopes + at, f32x4.mul(slope, kept));
  }
  if (dropout > 0) v128.store(generator, bits);
}

export function applySlopes(errors: usize, slopes: usize, count: i32): void {
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(errors + at, f32x4.mul(v128.load(errors + at), v128.load(slopes + at)));
  }
}

/** Where a row's first output is in the panels that the losses work on. */
function panelCell(panels: usize, row: i32, outputs: i32): usize {
  return panels + (row / LANES) * (outputs + 1) * SLOT + (row % LANES) * 8;
}

export function toPanels(panels: usize, sums: usize, rows: i32, outputs: i32, cols: i32): void {
  for (let row = 0; row < rows; row++, sums += cols * 4) {
    const cell = panelCell(panels, row, outputs);
    for (let i = 0; i < outputs; i++) store<f64>(cell + i * SLOT, load<f32>(sums + i * 4));
  }
}

export function fromPanels(errors: usize, panels: usize, rows: i32, outputs: i32, cols: i32): void {
  for (let row = 0; row < rows; row++, errors += cols * 4) {
    const cell = panelCell(panels, row, outputs);
    for (let i = 0; i < outputs; i++) {
      const error = <f32>load<f64>(cell + i * SLOT);
      store<f32>(errors + i * 4, abs(error) < NEGLIGIBLE ? 0 : error);
    }
  }
}

function moved(from: v128, to: v128, share: v128): v128 {
  return addScaled(from, share, f32x4.sub(to, from));
}

function flushed(value: v128, least: v128): v128 {
  return v128.andnot(value, f32x4.lt(f32x4.abs(value), least));
}

/**
 * A step of AdamW (Loshchilov and Hutter, 2019), which also moves the average of the parameters.
 * The gradient, its running mean and mean square, and that average each lie `apart` from the last.
 * A share is the weight of the newest value in a running mean.
 */
export function adamWStep(
  parameters: usize,
  apart: usize,
  count: i32,
  rate: f32,
  decay: f32,
  meanShare: f32,
  squareShare: f32,
  averageShare: f32,
): void {
  const least = f32x4.splat(NEGLIGIBLE);
  const rates = f32x4.splat(-rate);
  const kept = f32x4.splat(1 - decay);
  const meanShares = f32x4.splat(meanShare);
  const squareShares = f32x4.splat(squareShare);
  const averageShares = f32x4.splat(averageShare);
  for (let at = parameters; at < parameters + count * 4; at += 16) {
    const slope = v128.load(at + apart);
    const mean = flushed(moved(v128.load(at + 2 * apart), slope, meanShares), least);
    const fresh = addScaled(least, slope, slope);
    const square = moved(v128.load(at + 3 * apart), fresh, squareShares);
    const step = f32x4.div(mean, f32x4.sqrt(square));
    const value = flushed(addScaled(f32x4.mul(v128.load(at), kept), rates, step), least);
    v128.store(at, value);
    v128.store(at + 2 * apart, mean);
    v128.store(at + 3 * apart, square);
    v128.store(at + 4 * apart, moved(v128.load(at + 4 * apart), value, averageShares));
  }
}
