// Products with tiles of a table, which are stored row after row.
import { addScaled, dot } from "@sepal/linalg/src/decompose/vectors.as";

export { multiplyBlock, PANEL_COLS } from "@sepal/linalg/src/product/block.as";
export { addScaled, dot };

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
