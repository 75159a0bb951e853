// Products with tiles of a table, which are stored row after row.
import { addScaled, dot } from "@sepal/linalg/src/decompose/vectors.as";
import { addOuterProducts } from "@sepal/linalg/src/product/outer.as";
import { LANES, SLOT } from "@sepal/linalg/src/product/panels.as";

export { multiplyBlock } from "@sepal/linalg/src/product/block.as";
export { addScaled, dot, LANES };

/** Takes `centres` from each row, and multiplies it by its scale. */
export function centreTile(tile: usize, rows: i32, cols: i32, centres: usize, scales: usize): void {
  const width: usize = cols * 8;
  for (let row = 0; row < rows; row++, tile += width) {
    const scale = scales ? load<f64>(scales + row * 8) : 1;
    const pair = f64x2.splat(scale);
    let at: usize = 0;
    for (; at + 8 < width; at += 16) {
      v128.store(
        tile + at,
        f64x2.mul(pair, f64x2.sub(v128.load(tile + at), v128.load(centres + at))),
      );
    }
    if (at < width) store<f64>(tile + at, scale * (load<f64>(tile + at) - load<f64>(centres + at)));
  }
}

/** weights · tile or, unless `byRows`, weights · tileᵀ. For one row of weights, packing does not pay. */
export function combineTile(
  tile: usize,
  rows: i32,
  cols: i32,
  weights: usize,
  byRows: bool,
  out: usize,
): void {
  if (byRows) memory.fill(out, 0, cols * 8);
  for (let row = 0; row < rows; row++, tile += cols * 8) {
    if (byRows) inline.always(addScaled(out, load<f64>(weights + row * 8), tile, cols));
    else store<f64>(out + row * 8, inline.always(dot(tile, weights, cols)));
  }
}

/**
 * Adds to `sums` the lower triangle of the cross products of whole panels of rows. Each row is its
 * values less `pivots`, its target less `centre`, and a 1, all times its scale.
 */
export function addRowProducts(
  sums: usize,
  tile: usize,
  panels: i32,
  cols: i32,
  pivots: usize,
  targets: usize,
  centre: f64,
  scales: usize,
  packed: usize,
): void {
  const down: usize = cols * 8;
  const width = cols + 2;
  const step = width * SLOT;
  // A panel's two halves take turns, each with two rows.
  for (let pair = 0; pair < 2 * panels; pair++, tile += 2 * down) {
    const scale = v128.load(scales + pair * 16);
    let to = packed + (pair >> 1) * step + (pair & 1) * 16;
    for (let at: usize = 0; at < down; at += 8, to += SLOT) {
      const cells = v128.load64_lane(tile + at + down, v128.load64_zero(tile + at), 1);
      v128.store(to, f64x2.mul(scale, f64x2.sub(cells, v128.load64_splat(pivots + at))));
    }
    v128.store(
      to,
      f64x2.mul(scale, f64x2.sub(v128.load(targets + pair * 16), f64x2.splat(centre))),
    );
    v128.store(to + SLOT, scale);
  }
  addOuterProducts(packed, width, step, packed, width, step, panels, sums, width * 8, true);
}
