// From a slot's values to their ranks, and from those to its planes.
import { GROUP_ROWS, SLOT_BYTES, Slot, slotAt } from "../packed.as";
import { BLOCK_ROWS, PLANE_THRESHOLDS, STEP_CATEGORIES } from "./layout.as";

/** With more, as in a forest of deep trees, the planes outgrow the cache and a walk is quicker. */
const MAX_THRESHOLDS = 2048;

/** An i16 for each row of the block. */
const ranks = memory.data(BLOCK_ROWS * 2, 16);

function holdsCategories(slot: Slot): bool {
  return (slot.key & 2) !== 0;
}

function ranksInPlane(slot: Slot): i32 {
  return holdsCategories(slot) ? STEP_CATEGORIES : PLANE_THRESHOLDS;
}

export function planeCountOf(slot: Slot): i32 {
  return (slot.rankCount - 1) / ranksInPlane(slot) + 1;
}

/** One halving of a binary search, with no branch. */
function narrow(at: usize, half: u32, value: f64): usize {
  return at + (half & -u32(value > load<f64>(at + half - 8)));
}

/** A rank counts the thresholds below a value. */
export function rankOf(slot: Slot, value: f64): i32 {
  let at = slot.thresholds;
  for (let left = slot.rankCount + 1; left > 1; left -= left >> 1)
    at = inline.always(narrow(at, (left >> 1) * 8, value));
  return (at - slot.thresholds) >> 3;
}

/** Keeps a slot's thresholds sorted and distinct. False once they are too many. */
export function addThreshold(slot: Slot, threshold: f64): bool {
  const rank = rankOf(slot, threshold);
  const at = slot.thresholds + rank * 8;
  if (rank < slot.rankCount && load<f64>(at) === threshold) return true;
  memory.copy(at + 8, at, (slot.rankCount - rank) * 8);
  store<f64>(at, threshold);
  return ++slot.rankCount <= MAX_THRESHOLDS;
}

/** Eight searches go abreast, to hide each one's waits. */
function rankNumbers(slot: Slot, cells: usize, target: usize): void {
  const first = slot.thresholds;
  let a = first;
  let b = first;
  let c = first;
  let d = first;
  let e = first;
  let f = first;
  let g = first;
  let h = first;
  for (let left = slot.rankCount + 1; left > 1; left -= left >> 1) {
    const half = (left >> 1) * 8;
    a = inline.always(narrow(a, half, load<f64>(cells)));
    b = inline.always(narrow(b, half, load<f64>(cells, 8)));
    c = inline.always(narrow(c, half, load<f64>(cells, 16)));
    d = inline.always(narrow(d, half, load<f64>(cells, 24)));
    e = inline.always(narrow(e, half, load<f64>(cells, 32)));
    f = inline.always(narrow(f, half, load<f64>(cells, 40)));
    g = inline.always(narrow(g, half, load<f64>(cells, 48)));
    h = inline.always(narrow(h, half, load<f64>(cells, 56)));
  }
  store<i16>(target, (a - first) >> 3);
  store<i16>(target, (b - first) >> 3, 2);
  store<i16>(target, (c - first) >> 3, 4);
  store<i16>(target, (d - first) >> 3, 6);
  store<i16>(target, (e - first) >> 3, 8);
  store<i16>(target, (f - first) >> 3, 10);
  store<i16>(target, (g - first) >> 3, 12);
  store<i16>(target, (h - first) >> 3, 14);
}

/** NaN becomes -1, and infinity the highest rank. */
function rankCategories(cells: usize, target: usize): void {
  for (let pair = 0; pair < GROUP_ROWS / 2; pair++) {
    const values = f64x2.pmax(f64x2.splat(-1), v128.load(cells + pair * 16));
    const whole = i32x4.trunc_sat_f64x2_s_zero(values);
    v128.store32_lane(target + pair * 4, i16x8.narrow_i32x4_s(whole, whole), 0);
  }
}

export function fillPlanes(slots: usize, slotCount: i32, rows: usize, planes: usize): void {
  for (let index = 0; index < slotCount; index++) {
    const slot = slotAt(slots, index);
    let cells = rows + index * SLOT_BYTES;
    for (let row = 0; row < BLOCK_ROWS; row += GROUP_ROWS, cells += slotCount * SLOT_BYTES) {
      if (holdsCategories(slot)) rankCategories(cells, ranks + row * 2);
      else rankNumbers(slot, cells, ranks + row * 2);
    }
    const width = ranksInPlane(slot);
    for (let first = 0; first < slot.rankCount; first += width) {
      const centre = i16x8.splat(i16(first + ((width + 1) >> 1)));
      for (let at = ranks; at < ranks + BLOCK_ROWS * 2; at += 32, planes += 16) {
        const low = i16x8.sub(v128.load(at), centre);
        v128.store(planes, i8x16.narrow_i16x8_s(low, i16x8.sub(v128.load(at, 16), centre)));
      }
    }
  }
}
