// The inner loops of the decompositions. A vector is `count` adjacent numbers.
import { addProduct, LANES, multiplyPanels, packPanel, SLOT } from "../product/panels.as";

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

/** Packs the `cols` columns of a block of `depth` rows, `down` apart, with their signs changed. */
export function packNegated(packed: usize, block: usize, down: usize, depth: i32, cols: i32): void {
  for (let col = 0; col < cols; col += LANES) {
    packPanel(packed, block + col * 8, cols - col, 8, depth, down);
    for (const end = packed + depth * SLOT; packed < end; packed += 16) {
      v128.store(packed, f64x2.neg(v128.load(packed)));
    }
  }
}

/** Adds blockᵀ · packed to rows `from` to `until` of the upper triangle that lies below the block. */
export function addBlockProducts(
  packed: usize,
  block: usize,
  down: usize,
  depth: i32,
  cols: i32,
  from: i32,
  until: i32,
): void {
  const step = depth * SLOT;
  for (let row = from; row < until; row += LANES) {
    const left = block + row * 8;
    const right = packed + (row / LANES) * step;
    const panels = (cols - row + LANES - 1) / LANES;
    const out = left + (depth + row) * down;
    const height = min(LANES, until - row);
    multiplyPanels(left, height, 8, depth, down, right, step, panels, out, down, SLOT, true);
  }
}
