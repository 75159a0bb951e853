// The inner loops of Cholesky's factorisation, on an upper triangle whose rows are `down` apart.
// `order`, `pivots` and `floors` have a value for each row, and move with it.
import { LANES, multiplyPanels, packPanel, SLOT } from "../product/panels.as";
import { addScaled, dot } from "./vectors.as";

function swap<T>(a: usize, b: usize): void {
  const held = load<T>(a);
  store<T>(a, load<T>(b));
  store<T>(b, held);
}

/** Copies the lower triangle over the upper. */
export function mirror(first: usize, down: usize, size: i32): void {
  for (let i = 1; i < size; i++) {
    for (let j = 0; j < i; j++)
      store<f64>(first + j * down + i * 8, load<f64>(first + i * down + j * 8));
  }
}

/** Exchanges two rows, and the same two columns. `i` is the first row that is not yet done. */
function exchange(first: usize, down: usize, size: i32, i: i32, j: i32): void {
  const rowI = first + i * down;
  const rowJ = first + j * down;
  for (let row = first; row < rowI; row += down) swap<f64>(row + i * 8, row + j * 8);
  for (let k = i + 1; k < j; k++) swap<f64>(rowI + k * 8, first + k * down + j * 8);
  for (let k = j + 1; k < size; k++) swap<f64>(rowI + k * 8, rowJ + k * 8);
}

/** The row from `start` on whose pivot is the most times its floor, or -1 if none is above it. */
function choosePivot(pivots: usize, floors: usize, start: i32, size: i32): i32 {
  let best = -1;
  let most: f64 = 1;
  for (let at = start; at < size; at++) {
    const times = load<f64>(pivots + at * 8) / load<f64>(floors + at * 8);
    if (!(times > most)) continue;
    best = at;
    most = times;
  }
  return best;
}

/**
 * Makes rows `start` to `end` of U, from which all earlier rows have been taken already. Returns
 * `end`, or the row at which no pivot was left.
 */
export function eliminateRows(
  first: usize,
  down: usize,
  size: i32,
  order: usize,
  pivots: usize,
  floors: usize,
  start: i32,
  end: i32,
): i32 {
  for (let i = start; i < end; i++) {
    const best = choosePivot(pivots, floors, i, size);
    if (best < 0) return i;
    if (best > i) {
      exchange(first, down, size, i, best);
      swap<i32>(order + i * 4, order + best * 4);
      swap<f64>(pivots + i * 8, pivots + best * 8);
      swap<f64>(floors + i * 8, floors + best * 8);
    }
    const diagonal = first + i * down + i * 8;
    for (let above = first + start * down + i * 8; above < diagonal; above += down) {
      addScaled(diagonal, -load<f64>(above), above, size - i);
    }
    const root = sqrt(load<f64>(pivots + i * 8));
    store<f64>(diagonal, root);
    for (let j = i + 1, at = diagonal + 8; j < size; j++, at += 8) {
      const cell = load<f64>(at) / root;
      store<f64>(at, cell);
      store<f64>(pivots + j * 8, load<f64>(pivots + j * 8) - cell * cell);
    }
  }
  return end;
}

/** Packs the `cols` columns of a block of `depth` rows, `down` apart, with their signs changed. */
export function packNegated(packed: usize, block: usize, down: usize, depth: i32, cols: i32): void {
  for (let col = 0; col < cols; col += LANES) {
    packPanel(packed, block + col * 8, cols - col, 8, depth, down);
    for (const end = packed + depth * SLOT; packed < end; packed += 16) {
      v128.store(packed, f64x2.neg(v128.load(packed)));
    }
  }
}

/** Adds blockᵀ · packed to rows `from` to `until` of the upper triangle that lies below the block. */
export function addBlockProducts(
  packed: usize,
  block: usize,
  down: usize,
  depth: i32,
  cols: i32,
  from: i32,
  until: i32,
): void {
  const step = depth * SLOT;
  for (let row = from; row < until; row += LANES) {
    const left = block + row * 8;
    const right = packed + (row / LANES) * step;
    const panels = (cols - row + LANES - 1) / LANES;
    const out = left + (depth + row) * down;
    const height = min(LANES, until - row);
    multiplyPanels(left, height, 8, depth, down, right, step, panels, out, down, SLOT, true);
  }
}

/** Solves Uᵀ U x = b in place, for `count` right sides that lie end to end. U's rows do too. */
export function substitute(upper: usize, rank: i32, sides: usize, count: i32): void {
  const step: usize = rank * 8;
  const end = sides + count * step;
  for (let i = 0; i < rank; upper += (rank - i) * 8, i++) {
    for (let x = sides + i * 8; x < end; x += step) {
      const solved = load<f64>(x) / load<f64>(upper);
      store<f64>(x, solved);
      if (solved !== 0) inline.always(addScaled(x + 8, -solved, upper + 8, rank - i - 1));
    }
  }
  for (let i = rank - 1; i >= 0; i--) {
    upper -= (rank - i) * 8;
    for (let x = sides + i * 8; x < end; x += step) {
      const known = inline.always(dot(x + 8, upper + 8, rank - i - 1));
      store<f64>(x, (load<f64>(x) - known) / load<f64>(upper));
    }
  }
}
