// Sums of outer products over vectors that are packed in panels: gradients and covariances.
import { addProduct, SLOT } from "./panels.as";

export function sumOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function addTo(cell: usize, pair: v128): void {
  store<f64>(cell, load<f64>(cell) + sumOfLanes(pair));
}

/** Two slots of `a` (or one) against four of `b` (or one). Both sizes are constants once inlined. */
function addTile(
  tall: bool,
  wide: bool,
  a: usize,
  aStep: usize,
  b: usize,
  bStep: usize,
  panels: i32,
  out: usize,
  outStep: usize,
): void {
  let top0 = f64x2.splat(0);
  let top1 = top0;
  let top2 = top0;
  let top3 = top0;
  let bottom0 = top0;
  let bottom1 = top0;
  let bottom2 = top0;
  let bottom3 = top0;
  // A register holds half a slot, so the two halves of a panel take turns.
  let aMove: usize = 16;
  let bMove: usize = 16;
  let halves = 2 * panels;
  do {
    const top = v128.load(a);
    const bottom = tall ? v128.load(a, 32) : top;
    let factor = v128.load(b);
    top0 = addProduct(top0, top, factor);
    if (tall) bottom0 = addProduct(bottom0, bottom, factor);
    if (wide) {
      factor = v128.load(b, 32);
      top1 = addProduct(top1, top, factor);
      if (tall) bottom1 = addProduct(bottom1, bottom, factor);
      factor = v128.load(b, 64);
      top2 = addProduct(top2, top, factor);
      if (tall) bottom2 = addProduct(bottom2, bottom, factor);
      factor = v128.load(b, 96);
      top3 = addProduct(top3, top, factor);
      if (tall) bottom3 = addProduct(bottom3, bottom, factor);
    }
    a += aMove;
    b += bMove;
    aMove = aStep - aMove;
    bMove = bStep - bMove;
  } while (--halves);
  addTo(out, top0);
  if (wide) addToNext(out, top1, top2, top3);
  if (tall) addTo(out + outStep, bottom0);
  if (tall && wide) addToNext(out + outStep, bottom1, bottom2, bottom3);
}

function addToNext(cell: usize, first: v128, second: v128, third: v128): void {
  addTo(cell + 8, first);
  addTo(cell + 16, second);
  addTo(cell + 24, third);
}

/**
 * Adds a bᵀ, for each pair of vectors in the same lane of `a` and `b`, to the matrix `out`, whose
 * rows are `down` apart. With `lowerOnly`, cells above the diagonal are left in no particular state.
 */
export function addOuterProducts(
  a: usize,
  rows: i32,
  aStep: usize,
  b: usize,
  cols: i32,
  bStep: usize,
  panels: i32,
  out: usize,
  down: usize,
  lowerOnly: bool,
): void {
  for (let row = 0; row < rows; row += 2, a += 2 * SLOT) {
    const tall = row + 1 < rows;
    const end = lowerOnly ? min(cols, row + 2) : cols;
    for (let col = 0; col < end; ) {
      const wide = col + 4 <= cols;
      const from = b + col * SLOT;
      const to = out + row * down + col * 8;
      if (tall && wide) inline.always(addTile(true, true, a, aStep, from, bStep, panels, to, down));
      else if (wide) inline.always(addTile(false, true, a, aStep, from, bStep, panels, to, down));
      else if (tall) inline.always(addTile(true, false, a, aStep, from, bStep, panels, to, down));
      else inline.always(addTile(false, false, a, aStep, from, bStep, panels, to, down));
      col += wide ? 4 : 1;
    }
  }
}
