// Vectors of `count` adjacent numbers, for this package's kernel and for those of other packages.
import { sumOfLanes } from "../product/outer.as";
import { addProduct } from "../product/panels.as";

/** target += factor · source */
export function addScaled(target: usize, factor: f64, source: usize, count: i32): void {
  const factors = f64x2.splat(factor);
  for (; count > 1; count -= 2, target += 16, source += 16) {
    v128.store(target, addProduct(v128.load(target), factors, v128.load(source)));
  }
  if (count > 0) store<f64>(target, load<f64>(target) + factor * load<f64>(source));
}

export function dot(a: usize, b: usize, count: i32): f64 {
  let low = f64x2.splat(0);
  let high = low;
  for (; count > 3; count -= 4, a += 32, b += 32) {
    low = addProduct(low, v128.load(a), v128.load(b));
    high = addProduct(high, v128.load(a, 16), v128.load(b, 16));
  }
  let sum = sumOfLanes(f64x2.add(low, high));
  for (; count > 0; count--, a += 8, b += 8) sum += load<f64>(a) * load<f64>(b);
  return sum;
}
