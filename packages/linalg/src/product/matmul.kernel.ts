import { LANES, multiplyPanels, packPanel, SLOT } from "./panels.as";

/**
 * One block of a product. Each side is stored row after row, or column after column if transposed.
 * `packed` is scratch for the right side, and it and `out` have room for whole panels of columns.
 */
export function multiplyBlock(
  left: usize,
  transposeLeft: bool,
  right: usize,
  transposeRight: bool,
  rows: i32,
  depth: i32,
  cols: i32,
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
  multiplyPanels(
    left,
    rows,
    transposeLeft ? 8 : depth * 8,
    depth,
    transposeLeft ? rows * 8 : 8,
    packed,
    panelStep,
    panels,
    out,
    panels * SLOT,
    SLOT,
    accumulate,
  );
}
