import { LANES, multiplyPanels, packPanel, SLOT } from "./panels.as";

export { LANES };

/** Takes `centres` from each row, and multiplies it by its scale. */
export function centreBlock(
  block: usize,
  rows: i32,
  cols: i32,
  centres: usize,
  scales: usize,
): void {
  const width: usize = cols * 8;
  for (let row = 0; row < rows; row++, block += width) {
    const scale = scales ? load<f64>(scales + row * 8) : 1;
    const pair = f64x2.splat(scale);
    let at: usize = 0;
    for (; at + 8 < width; at += 16) {
      v128.store(
        block + at,
        f64x2.mul(pair, f64x2.sub(v128.load(block + at), v128.load(centres + at))),
      );
    }
    if (at < width)
      store<f64>(block + at, scale * (load<f64>(block + at) - load<f64>(centres + at)));
  }
}

/**
 * Adds one block of a product to `out`. Each side is stored row after row, or column after column if transposed.
 * `packed` is scratch for the right side, and it and `out` have room for whole panels of columns.
 * The first row needs only its first `reach` columns, and each row after it one more.
 */
export function multiplyBlock(
  left: usize,
  transposeLeft: bool,
  right: usize,
  transposeRight: bool,
  rows: i32,
  depth: i32,
  cols: i32,
  reach: i32,
  packed: usize,
  out: usize,
): void {
  const panels = (cols + LANES - 1) / LANES;
  const panelStep = depth * SLOT;
  const colStep: usize = transposeRight ? depth * 8 : 8;
  const step: usize = transposeRight ? 8 : cols * 8;
  for (let col = 0, panel = packed; col < cols; col += LANES, panel += panelStep) {
    packPanel(panel, right + col * colStep, cols - col, colStep, depth, step);
  }
  const rowStep: usize = transposeLeft ? 8 : depth * 8;
  const down = panels * SLOT;
  for (let row = 0; row < rows; ) {
    const needed = min(panels, (reach + row + 2 * (LANES - 1)) / LANES);
    const height = needed < panels ? min(LANES, rows - row) : rows - row;
    multiplyPanels(
      left + row * rowStep,
      needed > 0 ? height : 0,
      rowStep,
      depth,
      transposeLeft ? rows * 8 : 8,
      packed,
      panelStep,
      needed,
      out + row * down,
      down,
      SLOT,
      true,
    );
    row += height;
  }
}
