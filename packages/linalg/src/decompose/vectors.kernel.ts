// The inner loops of the decompositions. A vector is `count` adjacent numbers.
import { addProduct } from "../product/panels.as";

export { addBlockProducts, eliminateRows, mirror, packNegated, substitute } from "./cholesky.as";
export { addScaled, dot } from "./vectors.as";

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
