import { LANES, multiplyPanels, packPanel, SLOT } from "./panels.as";

/**
 * One block of a product. Each side is stored row after row, or column after column if transposed.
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
  accumulate: bool,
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
      accumulate,
    );
    row += height;
  }
}
