// The fixed-point numbers in a histogram's cells. Gradients and hessians share one unit.

/** Fewer would let a sum of gradients outgrow what `ROUNDER` can convert. */
const MIN_COUNT_BITS = 15;

export let countBits: i32 = 0;
export let unit: f64 = 0;

/** A gradient is at most its row's weight, and a hessian a quarter of it, so no sum overflows. */
export function chooseUnit(rows: i32, totalWeight: f64): void {
  countBits = max(MIN_COUNT_BITS, 32 - clz(rows));
  unit = totalWeight / f64(u64(1) << (65 - countBits));
}

export function gradientOf(cell: v128): f64 {
  return f64(i64x2.extract_lane(cell, 0));
}

export function hessianOf(cell: v128): f64 {
  return f64(i64(u64(i64x2.extract_lane(cell, 1)) >> countBits));
}

export function countOf(cell: v128): i32 {
  return i32(i64x2.extract_lane(cell, 1)) & ((1 << countBits) - 1);
}
