// What linear fits ask of a block of a table, which is stored row after row.
import { addScaled, dot } from "@sepal/linalg/src/decompose/vectors.as";
import { addOuterProducts } from "@sepal/linalg/src/product/outer.as";
import { LANES, SLOT } from "@sepal/linalg/src/product/panels.as";

export { addScaled, dot, LANES };

/** Copies rows, less `centres` and each times its scale, into columns that are `across` apart. */
export function putColumns(
  columns: usize,
  across: usize,
  block: usize,
  rows: i32,
  cols: i32,
  centres: usize,
  scales: usize,
): void {
  for (let col = 0; col < cols; col++, columns += across) {
    const centre = load<f64>(centres + col * 8);
    for (let row = 0, cell = block + col * 8; row < rows; row++, cell += cols * 8) {
      store<f64>(columns + row * 8, load<f64>(scales + row * 8) * (load<f64>(cell) - centre));
    }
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
