// The inner loops of the decompositions, each on vectors of `count` adjacent numbers.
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

/** (a, b) becomes (cos · a + sin · b, cos · b - sin · a). */
export function rotate(a: usize, b: usize, cos: f64, sin: f64, count: i32): void {
  const cosines = f64x2.splat(cos);
  const sines = f64x2.splat(sin);
  for (; count > 1; count -= 2, a += 16, b += 16) {
    const x = v128.load(a);
    const y = v128.load(b);
    v128.store(a, addProduct(f64x2.mul(cosines, x), sines, y));
    v128.store(b, f64x2.sub(f64x2.mul(cosines, y), f64x2.mul(sines, x)));
  }
  if (count > 0) {
    const x = load<f64>(a);
    const y = load<f64>(b);
    store<f64>(a, cos * x + sin * y);
    store<f64>(b, cos * y - sin * x);
  }
}
