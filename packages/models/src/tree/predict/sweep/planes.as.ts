import { BLOCK_ROWS, Input, MAX_RANK, Plane } from "./layout.as";
import { settings } from "./settings.as";

/** One halving of a binary search, with no branch. */
function narrow(at: usize, half: u32, value: f64): usize {
  return at + (half & -u32(value > load<f64>(at + half - 8)));
}

function storeRank(row: i32, bytesBelow: usize, value: f64): void {
  store<i16>(settings.ranks + row * 2, (bytesBelow >> 3) - u32(isNaN(value)));
}

/** A rank counts the thresholds below a value. Eight searches go abreast, to hide each one's waits. */
function rankNumbers(input: Input): void {
  const first = settings.thresholds + input.firstThreshold * 8;
  const rowBytes = settings.cols * 8;
  let cell = settings.rows + input.column * 8;
  for (let row = 0; row < BLOCK_ROWS; row += 8, cell += 8 * rowBytes) {
    const valueA = load<f64>(cell);
    const valueB = load<f64>(cell + rowBytes);
    const valueC = load<f64>(cell + 2 * rowBytes);
    const valueD = load<f64>(cell + 3 * rowBytes);
    const valueE = load<f64>(cell + 4 * rowBytes);
    const valueF = load<f64>(cell + 5 * rowBytes);
    const valueG = load<f64>(cell + 6 * rowBytes);
    const valueH = load<f64>(cell + 7 * rowBytes);
    let a = first;
    let b = first;
    let c = first;
    let d = first;
    let e = first;
    let f = first;
    let g = first;
    let h = first;
    for (let half = u32(input.paddedCount) * 4; half >= 8; half >>= 1) {
      a = inline.always(narrow(a, half, valueA));
      b = inline.always(narrow(b, half, valueB));
      c = inline.always(narrow(c, half, valueC));
      d = inline.always(narrow(d, half, valueD));
      e = inline.always(narrow(e, half, valueE));
      f = inline.always(narrow(f, half, valueF));
      g = inline.always(narrow(g, half, valueG));
      h = inline.always(narrow(h, half, valueH));
    }
    inline.always(storeRank(row, a - first, valueA));
    inline.always(storeRank(row + 1, b - first, valueB));
    inline.always(storeRank(row + 2, c - first, valueC));
    inline.always(storeRank(row + 3, d - first, valueD));
    inline.always(storeRank(row + 4, e - first, valueE));
    inline.always(storeRank(row + 5, f - first, valueF));
    inline.always(storeRank(row + 6, g - first, valueG));
    inline.always(storeRank(row + 7, h - first, valueH));
  }
}

function rankCategories(input: Input): void {
  let cell = settings.rows + input.column * 8;
  for (let row = 0; row < BLOCK_ROWS; row++, cell += settings.cols * 8) {
    const value = load<f64>(cell);
    const category = value >= 0 && value < MAX_RANK ? i32(value) : MAX_RANK;
    store<i16>(settings.ranks + row * 2, isNaN(value) ? -1 : category);
  }
}

function fillPlane(plane: Plane, target: usize): void {
  // Without its sign bit, the rank of a missing value is above all others.
  const kept = i16x8.splat(plane.missingRight ? 0x7fff : -1);
  const centre = i16x8.splat(i16(plane.centre));
  for (let row = 0, ranks = settings.ranks; row < BLOCK_ROWS; row += 16, ranks += 32) {
    const low = i16x8.sub(v128.and(v128.load(ranks), kept), centre);
    const high = i16x8.sub(v128.and(v128.load(ranks, 16), kept), centre);
    v128.store(target + row, i8x16.narrow_i16x8_s(low, high));
  }
}

export function fillPlanes(): void {
  let at = settings.inputs;
  let target = settings.planes;
  for (let index = 0; index < settings.inputCount; index++) {
    const input = changetype<Input>(at);
    at += offsetof<Input>();
    if (input.firstThreshold < 0) rankCategories(input);
    else rankNumbers(input);
    for (let plane = 0; plane < input.planeCount; plane++) {
      fillPlane(changetype<Plane>(at), target);
      at += offsetof<Plane>();
      target += BLOCK_ROWS;
    }
  }
}
