import { LANES, SLOT } from "@sepal/linalg/src/product/panels.as";

/** A panel of targets has a slot of classes or numbers, and a slot of weights. */
export const TARGET_BYTES: i32 = 2 * <i32>SLOT;

/** The row at a position in `order`, or without one the position. Past the end, the last row. */
export function rowAt(order: usize, position: i32, count: i32): usize {
  const within = min(position, count - 1);
  return order ? load<i32>(order + within * 4) : within;
}

/** Packs targets and weights (1 if there are none), and returns the total. Spare lanes weigh 0. */
export function packTargets(
  targets: usize,
  values: usize,
  weights: usize,
  order: usize,
  count: i32,
): f64 {
  let total: f64 = 0;
  for (let i = 0; i < count || i % LANES !== 0; i++) {
    const row = rowAt(order, i, count);
    const weight: f64 = i >= count ? 0 : weights ? load<f64>(weights + row * 8) : 1;
    const at = targets + (i / LANES) * TARGET_BYTES + (i % LANES) * 8;
    store<f64>(at, load<f64>(values + row * 8));
    store<f64>(at + SLOT, weight);
    total += weight;
  }
  return total;
}
