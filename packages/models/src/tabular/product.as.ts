// Products in single precision, which is twice as quick as double and enough for training.
// Matrices are stored row after row. Addresses and steps are in bytes.

/** A product is made of tiles, so its rows and columns are whole multiples of these. */
export const TILE_ROWS = 4;
export const TILE_COLS = 8;

export function addScaled(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

export function totalOf(lanes: v128): f32 {
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3);
}

function storeEight(at: usize, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}

/** `left`, with any steps, times `right`. Each row of the result starts from `biases`, if given. */
export function multiply(
  out: usize,
  left: usize,
  rowStep: usize,
  depthStep: usize,
  right: usize,
  biases: usize,
  rows: i32,
  depth: i32,
  cols: i32,
): void {
  const down: usize = cols * 4;
  for (; rows > 0; rows -= TILE_ROWS, left += TILE_ROWS * rowStep, out += TILE_ROWS * down) {
    for (let col: usize = 0; col < down; col += TILE_COLS * 4) {
      let low0 = biases ? v128.load(biases + col) : f32x4.splat(0);
      let high0 = biases ? v128.load(biases + col, 16) : f32x4.splat(0);
      let low1 = low0;
      let high1 = high0;
      let low2 = low0;
      let high2 = high0;
      let low3 = low0;
      let high3 = high0;
      const end = right + col + depth * down;
      for (let a = left, b = right + col; b < end; a += depthStep, b += down) {
        const low = v128.load(b);
        const high = v128.load(b, 16);
        let factor = v128.load32_splat(a);
        low0 = addScaled(low0, factor, low);
        high0 = addScaled(high0, factor, high);
        factor = v128.load32_splat(a + rowStep);
        low1 = addScaled(low1, factor, low);
        high1 = addScaled(high1, factor, high);
        factor = v128.load32_splat(a + 2 * rowStep);
        low2 = addScaled(low2, factor, low);
        high2 = addScaled(high2, factor, high);
        factor = v128.load32_splat(a + 3 * rowStep);
        low3 = addScaled(low3, factor, low);
        high3 = addScaled(high3, factor, high);
      }
      storeEight(out + col, low0, high0);
      storeEight(out + col + down, low1, high1);
      storeEight(out + col + 2 * down, low2, high2);
      storeEight(out + col + 3 * down, low3, high3);
    }
  }
}

/** `rows` is a multiple of 4. */
export function transpose(out: usize, matrix: usize, rows: i32, cols: i32): void {
  const down: usize = cols * 4;
  for (let col = 0; col < cols; col++, matrix += 4) {
    for (let at = matrix; at < matrix + rows * down; at += 4 * down, out += 16) {
      const pair = v128.load32_lane(at + down, v128.load32_zero(at), 1);
      v128.store(out, v128.load32_lane(at + 3 * down, v128.load32_lane(at + 2 * down, pair, 2), 3));
    }
  }
}

/** Adds a multiple of one row to another. */
export function addRow(target: usize, source: usize, factor: f32, cols: i32): void {
  const factors = f32x4.splat(factor);
  for (const end = target + cols * 4; target < end; target += 32, source += 32) {
    const low = addScaled(v128.load(target), factors, v128.load(source));
    storeEight(target, low, addScaled(v128.load(target, 16), factors, v128.load(source, 16)));
  }
}

export function sumRows(out: usize, matrix: usize, rows: i32, cols: i32): void {
  memory.fill(out, 0, cols * 4);
  for (; rows > 0; rows--, matrix += cols * 4) inline.always(addRow(out, matrix, 1, cols));
}
