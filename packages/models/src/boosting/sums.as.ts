// The fixed-point numbers in a histogram. A cell is two 64-bit integers: the gradient, and the
// hessian above a count of rows. One addition updates all three.
import { settings } from "./settings.as";
import { tree } from "./tree-state.as";

export const CELL_BYTES = 16;

/** The most bits in a sum that `ROUNDER` can convert, with one to spare for the rows' rounding. */
const SUM_BITS = 50;
/** With less curvature than this on a side, its Newton step would be huge. */
const MIN_HESSIAN: f64 = 1e-3;

/** Sets the open tree's units, from bounds on the sums of its absolute gradients and its hessians. */
export function setUnits(gradients: f64, hessians: f64): void {
  tree.countBits = max(65 - SUM_BITS, 32 - clz(settings.trainingCount));
  tree.gradientUnit = gradients / f64(u64(1) << (65 - tree.countBits));
  tree.hessianUnit = hessians / f64(u64(1) << (63 - tree.countBits));
  tree.minHessian = i64(max(1, ceil(MIN_HESSIAN / tree.hessianUnit)));
  tree.l2 = settings.l2 / tree.hessianUnit;
}

export function gradientOf(cell: v128): f64 {
  return f64(i64x2.extract_lane(cell, 0));
}

export function hessianOf(cell: v128): f64 {
  return f64(i64(u64(i64x2.extract_lane(cell, 1)) >> tree.countBits));
}

/** The hessian and the count, as one integer. */
export function sizeOf(cell: v128): i64 {
  return i64x2.extract_lane(cell, 1);
}

/** Whether one side of a split may be a leaf. */
export function isEnough(size: i64): bool {
  const count = i32(size) & ((1 << tree.countBits) - 1);
  return (i32(count >= settings.minLeaf) & i32(size >>> tree.countBits >= tree.minHessian)) !== 0;
}

export function countOf(cell: v128): i32 {
  return i32(i64x2.extract_lane(cell, 1)) & ((1 << tree.countBits) - 1);
}
