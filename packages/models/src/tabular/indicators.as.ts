// Columns of two values, in the first layer. A row lists the indicators that have their rarer
// value, so the others cost nothing. `starts` has, for each row and one more, its place in `lists`.
import { addRow, addScaled, totalOf } from "./product.as";
import { settings } from "./settings.as";

export function addIndicators(
  sums: usize,
  weights: usize,
  scales: usize,
  starts: usize,
  lists: usize,
  order: usize,
  count: i32,
): void {
  const units = settings.units;
  for (let i = 0; i < count; i++, sums += units * 4) {
    const start = starts + load<i32>(order + i * 4) * 4;
    for (let at = load<i32>(start); at < load<i32>(start, 4); at++) {
      const indicator = load<i32>(lists + at * 4);
      const scale = load<f32>(scales + indicator * 4);
      inline.always(addRow(sums, weights + indicator * units * 4, scale, units));
    }
  }
}

/** For each indicator, adds up the errors of the rows that list it. */
export function sumIndicatorErrors(
  totals: usize,
  errors: usize,
  starts: usize,
  lists: usize,
  order: usize,
  count: i32,
): void {
  const units = settings.units;
  memory.fill(totals, 0, settings.indicators * units * 4);
  for (let i = 0; i < count; i++, errors += units * 4) {
    const start = starts + load<i32>(order + i * 4) * 4;
    for (let at = load<i32>(start); at < load<i32>(start, 4); at++) {
      inline.always(addRow(totals + load<i32>(lists + at * 4) * units * 4, errors, 1, units));
    }
  }
}

/** Turns those totals into the gradient of the weights, and writes that of the scales. */
export function findIndicatorGradient(
  totals: usize,
  scaleSlopes: usize,
  weights: usize,
  scales: usize,
): void {
  for (let indicator = 0; indicator < settings.indicators; indicator++) {
    const scale = v128.load32_splat(scales + indicator * 4);
    let slope = f32x4.splat(0);
    for (const end = totals + settings.units * 4; totals < end; totals += 16, weights += 16) {
      const total = v128.load(totals);
      slope = addScaled(slope, total, v128.load(weights));
      v128.store(totals, f32x4.mul(total, scale));
    }
    store<f32>(scaleSlopes + indicator * 4, totalOf(slope));
  }
}
