// Outputs as a table has them: row after row, `width` numbers each, with the units' sums last.
import { addProduct, LANES, SLOT } from "@sepal/linalg/src/product/panels.as";

function pairAt(cell: usize, down: usize): v128 {
  return v128.load64_lane(cell + down, v128.load64_zero(cell), 1);
}

function storePair(cell: usize, down: usize, pair: v128): void {
  v128.store64_lane(cell, pair, 0);
  v128.store64_lane(cell + down, pair, 1);
}

/** Writes panels of a layer's sums as rows. */
export function unpackRows(out: usize, width: i32, values: usize, units: i32, panels: i32): void {
  const down: usize = width * 8;
  for (out += (width - units) * 8; panels > 0; panels--, values += SLOT, out += LANES * down) {
    for (let unit = 0; unit < units; unit++, values += SLOT) {
      storePair(out + unit * 8, down, v128.load(values));
      storePair(out + unit * 8 + 2 * down, down, v128.load(values, 16));
    }
  }
}

/**
 * The sums of a network of one unit, straight from a table's rows: packing them would take longer
 * than this. The order of the additions is that of `forward`.
 */
export function sumRows(
  out: usize,
  width: i32,
  parameters: usize,
  table: usize,
  cols: i32,
  panels: i32,
): void {
  const step: usize = cols * 8;
  const down: usize = width * 8;
  const bias = v128.load64_splat(parameters + step);
  for (out += down - 8; panels > 0; panels--, table += LANES * step, out += LANES * down) {
    const third = table + 2 * step;
    let low = f64x2.splat(0);
    let high = low;
    for (let at: usize = 0; at < step; at += 8) {
      const weight = v128.load64_splat(parameters + at);
      low = addProduct(low, weight, pairAt(table + at, step));
      high = addProduct(high, weight, pairAt(third + at, step));
    }
    storePair(out, down, f64x2.add(low, bias));
    storePair(out + 2 * down, down, f64x2.add(high, bias));
  }
}
