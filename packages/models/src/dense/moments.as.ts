// Second moments of packed rows, from which a linear model estimates its Hessian.
import { addOuterProducts, sumOfLanes } from "@sepal/linalg/src/product/outer.as";
import { addProduct, SLOT } from "@sepal/linalg/src/product/panels.as";

/** Subtracts each column's centre in place, and adds up the weighted squares of what is left. */
export function centreColumns(
  values: usize,
  cols: i32,
  targets: usize,
  panels: i32,
  centres: usize,
  squares: usize,
): void {
  const step = (cols + 1) * SLOT;
  for (let col = 0; col < cols; col++) {
    const centre = v128.load64_splat(centres + col * 8);
    const end = values + panels * step;
    let sum = f64x2.splat(0);
    for (let at = values + col * SLOT, row = targets; at < end; at += step, row += 2 * SLOT) {
      const low = f64x2.sub(v128.load(at), centre);
      const high = f64x2.sub(v128.load(at, 16), centre);
      v128.store(at, low);
      v128.store(at, high, 16);
      const first = f64x2.mul(f64x2.mul(low, low), v128.load(row, 32));
      sum = f64x2.add(sum, addProduct(first, f64x2.mul(high, high), v128.load(row, 48)));
    }
    store<f64>(squares + col * 8, load<f64>(squares + col * 8) + sumOfLanes(sum));
  }
}

/** weight · p (same - q): how the error of one output follows the logit of another, or its own. */
function curvatureOf(p: usize, q: usize, same: f64, weights: usize): v128 {
  const slope = f64x2.mul(v128.load(p), f64x2.sub(f64x2.splat(same), v128.load(q)));
  return f64x2.mul(v128.load(weights), slope);
}

/**
 * Adds the rows' Hessians to the lower triangles of `blocks`, each of which covers the parameters
 * of `group` outputs. `scratch` is as large as the values.
 */
export function addHessians(
  blocks: usize,
  group: i32,
  values: usize,
  cols: i32,
  probabilities: usize,
  outputs: i32,
  targets: usize,
  panels: i32,
  scratch: usize,
): void {
  const width = cols + 1;
  const step = width * SLOT;
  const down: usize = group * width * 8;
  for (let output = 0; output < outputs; output++) {
    let out = blocks + output * width * down;
    for (let other = output - (output % group); other <= output; other++, out += width * 8) {
      const same = other === output;
      for (let panel = 0; panel < panels; panel++) {
        const p = probabilities + (panel * (outputs + 1) + output) * SLOT;
        const q = p - (output - other) * SLOT;
        const weights = targets + (2 * panel + 1) * SLOT;
        const low = curvatureOf(p, q, same ? 1 : 0, weights);
        const high = curvatureOf(p + 16, q + 16, same ? 1 : 0, weights + 16);
        for (let at = panel * step; at < (panel + 1) * step; at += SLOT) {
          v128.store(scratch + at, f64x2.mul(low, v128.load(values + at)));
          v128.store(scratch + at, f64x2.mul(high, v128.load(values + at, 16)), 16);
        }
      }
      addOuterProducts(scratch, width, step, values, width, step, panels, out, down, same);
    }
  }
}
