// The steps of dense layers, on rows that are packed four to a panel. A layer's values have a slot
// for each unit, then a slot of ones. Its parameters have a row for each unit: a weight for each
// input, then the bias, which so needs no step of its own.
import { addOuterProducts, sumOfLanes } from "@sepal/linalg/src/product/outer.as";
import {
  addProduct,
  interleave,
  LANES,
  multiplyPanels,
  SLOT,
} from "@sepal/linalg/src/product/panels.as";
import { rowAt } from "./targets.as";

export { activate, applySlopes, HARD_SWISH, IDENTITY, LOGISTIC, RELU, TANH } from "./activation.as";
export { poissonLoss, sigmoidLoss, softmaxLoss, squaredLoss } from "./loss.as";
export { addHessians, centreColumns } from "./moments.as";
export { sumRows, unpackRows } from "./rows.as";
export { packTargets, TARGET_BYTES } from "./targets.as";
export { adamStep, momentumStep } from "./update.as";

export const PANEL_ROWS = LANES;
/** The bytes that one value of a panel's four rows takes. */
export const SLOT_BYTES: i32 = <i32>SLOT;

/** Sets the slot that follows the units' slots in each panel. */
export function fillBiasSlots(values: usize, units: i32, panels: i32, value: f64): void {
  for (let at = values + units * SLOT; panels > 0; panels--, at += (units + 1) * SLOT) {
    v128.store(at, f64x2.splat(value));
    v128.store(at, f64x2.splat(value), 16);
  }
}

/** Packs `count` rows of a table as a layer's values. */
export function packRows(values: usize, table: usize, cols: i32, order: usize, count: i32): void {
  const step: usize = cols * 8;
  for (let i = 0; i < count; i += LANES, values += (cols + 1) * SLOT) {
    interleave(
      values,
      table + rowAt(order, i, count) * step,
      table + rowAt(order, i + 1, count) * step,
      table + rowAt(order, i + 2, count) * step,
      table + rowAt(order, i + 3, count) * step,
      cols,
      8,
    );
  }
}

/** Each unit's weighted sum of the values below it. */
export function forward(
  parameters: usize,
  below: usize,
  inputs: i32,
  sums: usize,
  units: i32,
  panels: i32,
): void {
  applyMatrix(parameters, (inputs + 1) * 8, 8, below, inputs, inputs + 1, sums, units, panels);
}

/** Each input's weighted sum of the errors above it. */
export function backward(
  parameters: usize,
  above: usize,
  units: i32,
  sums: usize,
  inputs: i32,
  panels: i32,
): void {
  applyMatrix(parameters, 8, (inputs + 1) * 8, above, units, units, sums, inputs, panels);
}

function applyMatrix(
  matrix: usize,
  rowStep: usize,
  depthStep: usize,
  source: usize,
  sourceUnits: i32,
  depth: i32,
  target: usize,
  targetUnits: i32,
  panels: i32,
): void {
  multiplyPanels(
    matrix,
    targetUnits,
    rowStep,
    depth,
    depthStep,
    source,
    (sourceUnits + 1) * SLOT,
    panels,
    target,
    SLOT,
    (targetUnits + 1) * SLOT,
    false,
  );
}

export function addGradient(
  gradient: usize,
  below: usize,
  inputs: i32,
  errors: usize,
  units: i32,
  panels: i32,
): void {
  const cols = inputs + 1;
  const step = (units + 1) * SLOT;
  addOuterProducts(
    errors,
    units,
    step,
    below,
    cols,
    cols * SLOT,
    panels,
    gradient,
    cols * 8,
    false,
  );
}

/** Adds up each column, weighted: the gradient of one unit whose errors are the weights. */
export function addColumnSums(
  sums: usize,
  values: usize,
  cols: i32,
  targets: usize,
  panels: i32,
): void {
  addGradient(sums, values, cols, targets + SLOT, 1, panels);
}

/**
 * Adds the L2 penalty, which spares the biases, to a layer's summed gradient, and multiplies it all
 * by `scale`. Returns the sum of the squared weights.
 */
export function finishGradient(
  gradient: usize,
  parameters: usize,
  inputs: i32,
  units: i32,
  alpha: f64,
  scale: f64,
): f64 {
  let pairs = f64x2.splat(0);
  let singles: f64 = 0;
  for (let at: usize = 0; units > 0; units--, at += 8) {
    const bias = at + inputs * 8;
    for (; at + 8 < bias; at += 16) {
      const weights = v128.load(parameters + at);
      const slopes = addProduct(v128.load(gradient + at), f64x2.splat(alpha), weights);
      v128.store(gradient + at, f64x2.mul(slopes, f64x2.splat(scale)));
      pairs = addProduct(pairs, weights, weights);
    }
    if (at < bias) {
      const weight = load<f64>(parameters + at);
      store<f64>(gradient + at, (load<f64>(gradient + at) + alpha * weight) * scale);
      singles += weight * weight;
      at += 8;
    }
    store<f64>(gradient + bias, load<f64>(gradient + bias) * scale);
  }
  return sumOfLanes(pairs) + singles;
}
