// Steps of stochastic descent. An odd count takes one more value with it, so arrays have room.
import { addProduct } from "@sepal/linalg/src/product/panels.as";

/** The weights of a dead unit decay for ever, and subnormal numbers are slow on many processors. */
const NEGLIGIBLE = 1e-100;

function storeFlushed(at: usize, value: v128): void {
  v128.store(at, v128.andnot(value, f64x2.lt(f64x2.abs(value), f64x2.splat(NEGLIGIBLE))));
}

function blend(old: v128, fresh: v128, kept: f64): v128 {
  return addProduct(f64x2.mul(f64x2.splat(kept), old), f64x2.splat(1 - kept), fresh);
}

export function momentumStep(
  parameters: usize,
  gradient: usize,
  velocities: usize,
  count: i32,
  rate: f64,
  momentum: f64,
  nesterov: bool,
): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const push = f64x2.mul(f64x2.splat(-rate), v128.load(gradient + at));
    const velocity = addProduct(push, f64x2.splat(momentum), v128.load(velocities + at));
    const step = nesterov ? addProduct(push, f64x2.splat(momentum), velocity) : velocity;
    storeFlushed(velocities + at, velocity);
    storeFlushed(parameters + at, f64x2.add(v128.load(parameters + at), step));
  }
}

/** Adam (Kingma and Ba, 2015). `rate` includes the correction for the moments' bias. */
export function adamStep(
  parameters: usize,
  gradient: usize,
  means: usize,
  squares: usize,
  count: i32,
  rate: f64,
  beta1: f64,
  beta2: f64,
  epsilon: f64,
): void {
  for (let at: usize = 0; at < <usize>count * 8; at += 16) {
    const slope = v128.load(gradient + at);
    const mean = blend(v128.load(means + at), slope, beta1);
    const square = blend(v128.load(squares + at), f64x2.mul(slope, slope), beta2);
    const spread = f64x2.add(f64x2.sqrt(square), f64x2.splat(epsilon));
    const step = f64x2.div(f64x2.mul(f64x2.splat(rate), mean), spread);
    storeFlushed(means + at, mean);
    storeFlushed(squares + at, square);
    storeFlushed(parameters + at, f64x2.sub(v128.load(parameters + at), step));
  }
}
