// Matrix products on panels, for this package's kernel and for those of other packages.
//
// A panel holds four vectors of one length, interleaved: the first value of each, then the second
// of each, and so on. Each such group of four is a slot. Addresses and steps are in bytes.

export const LANES = 4;
export const SLOT: usize = 32;

/** A left panel this deep takes 8 KB, and stays in the first cache while right panels pass by. */
const PANEL_DEPTH = 256;
const LEFT_PANEL = memory.data(PANEL_DEPTH * 32, 16);

/** Interleaves the vectors at `a`, `b`, `c` and `d`, whose values lie `step` apart. */
export function interleave(
  panel: usize,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  depth: i32,
  step: usize,
): void {
  const end = panel + depth * SLOT;
  for (let at: usize = 0; panel < end; panel += SLOT, at += step) {
    v128.store(panel, v128.load64_lane(b + at, v128.load64_zero(a + at), 1));
    v128.store(panel, v128.load64_lane(d + at, v128.load64_zero(c + at), 1), 16);
  }
}

/** Packs the next four of `count` vectors. Where there are fewer, spare lanes repeat the last. */
export function packPanel(
  panel: usize,
  first: usize,
  count: i32,
  vectorStep: usize,
  depth: i32,
  step: usize,
): void {
  const second = count > 1 ? first + vectorStep : first;
  const third = count > 2 ? second + vectorStep : second;
  const fourth = count > 3 ? third + vectorStep : third;
  interleave(panel, first, second, third, fourth, depth, step);
}

export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/**
 * The left panel's first `height` rows times each right panel. A 4x4 tile of sums fills 8 of the
 * 16 vector registers, and a larger one spills. Inlining with a constant height drops the tests.
 */
function multiplyStrip(
  height: i32,
  depth: i32,
  right: usize,
  rightStep: usize,
  panels: i32,
  out: usize,
  outRowStep: usize,
  outPanelStep: usize,
  accumulate: bool,
): void {
  const zero = f64x2.splat(0);
  const end = LEFT_PANEL + depth * SLOT;
  for (; panels > 0; panels--, right += rightStep, out += outPanelStep) {
    const out1 = out + outRowStep;
    const out2 = out1 + outRowStep;
    const out3 = out2 + outRowStep;
    let low0 = zero;
    let high0 = zero;
    let low1 = zero;
    let high1 = zero;
    let low2 = zero;
    let high2 = zero;
    let low3 = zero;
    let high3 = zero;
    if (accumulate) {
      low0 = v128.load(out);
      high0 = v128.load(out, 16);
      if (height > 1) low1 = v128.load(out1);
      if (height > 1) high1 = v128.load(out1, 16);
      if (height > 2) low2 = v128.load(out2);
      if (height > 2) high2 = v128.load(out2, 16);
      if (height > 3) low3 = v128.load(out3);
      if (height > 3) high3 = v128.load(out3, 16);
    }
    let a = LEFT_PANEL;
    let b = right;
    do {
      const low = v128.load(b);
      const high = v128.load(b, 16);
      let factor = v128.load64_splat(a);
      low0 = addProduct(low0, factor, low);
      high0 = addProduct(high0, factor, high);
      if (height > 1) {
        factor = v128.load64_splat(a, 8);
        low1 = addProduct(low1, factor, low);
        high1 = addProduct(high1, factor, high);
      }
      if (height > 2) {
        factor = v128.load64_splat(a, 16);
        low2 = addProduct(low2, factor, low);
        high2 = addProduct(high2, factor, high);
      }
      if (height > 3) {
        factor = v128.load64_splat(a, 24);
        low3 = addProduct(low3, factor, low);
        high3 = addProduct(high3, factor, high);
      }
      a += SLOT;
      b += SLOT;
    } while (a < end);
    storeSlot(out, low0, high0);
    if (height > 1) storeSlot(out1, low1, high1);
    if (height > 2) storeSlot(out2, low2, high2);
    if (height > 3) storeSlot(out3, low3, high3);
  }
}

function storeSlot(slot: usize, low: v128, high: v128): void {
  v128.store(slot, low);
  v128.store(slot, high, 16);
}

/**
 * A `rows` by `depth` matrix, with any steps, times the columns that are packed in `right`. Each
 * cell is summed in order of depth, so it never depends on the rows or columns around it.
 */
export function multiplyPanels(
  left: usize,
  rows: i32,
  rowStep: usize,
  depth: i32,
  depthStep: usize,
  right: usize,
  step: usize,
  panels: i32,
  out: usize,
  down: usize,
  across: usize,
  accumulate: bool,
): void {
  for (let done = 0; done < depth; done += PANEL_DEPTH) {
    const part = min(PANEL_DEPTH, depth - done);
    const from = right + done * SLOT;
    const add = accumulate || done > 0;
    for (let row = 0; row < rows; row += LANES) {
      const height = rows - row;
      const to = out + row * down;
      const first = left + row * rowStep + done * depthStep;
      packPanel(LEFT_PANEL, first, height, rowStep, part, depthStep);
      if (height > 3) {
        inline.always(multiplyStrip(4, part, from, step, panels, to, down, across, add));
      } else if (height > 2) {
        inline.always(multiplyStrip(3, part, from, step, panels, to, down, across, add));
      } else if (height > 1) {
        inline.always(multiplyStrip(2, part, from, step, panels, to, down, across, add));
      } else {
        inline.always(multiplyStrip(1, part, from, step, panels, to, down, across, add));
      }
    }
  }
}
