// The training rows, and exact distances to them. Every algorithm decides by these distances.
//
// Rows lie in panels of 4, column after column, so each SIMD lane sums one row's terms in the
// textbook order. A row of padding is NaN, and so is never near anything.
// A "reduced" distance is one before its square root is taken.
import { offer, worstOf } from "./nearest.as";
import { settings } from "./settings.as";

export const PANEL_ROWS: usize = 4;
export const PANEL_COLUMN_BYTES: usize = 32;

/** Hot loops take the metric as a type, so that each is compiled apart, with no branch inside. */
export class Euclidean {}
export class Manhattan {}

/** Where `measure` leaves a panel's 4 reduced distances. */
export const MEASURED: usize = memory.data(32, 16);

export function pointOf(query: usize): usize {
  return settings.queries + query * settings.cols * 8;
}

export function panelAt(panel: usize): usize {
  return settings.panels + panel * settings.cols * PANEL_COLUMN_BYTES;
}

export function distanceOf(reduced: f64): f64 {
  return settings.manhattan ? reduced : Math.sqrt(reduced);
}

/** What differences in one column add to reduced distances. */
export function termOf<Metric>(differences: v128): v128 {
  return idof<Metric>() === idof<Manhattan>()
    ? f64x2.abs(differences)
    : f64x2.mul(differences, differences);
}

function measureBy<Metric>(point: usize, panel: usize): void {
  let first = f64x2.splat(0);
  let second = first;
  const end = point + settings.cols * 8;
  for (let at = panelAt(panel); point < end; point += 8, at += PANEL_COLUMN_BYTES) {
    const value = v128.load64_splat(point);
    first = f64x2.add(first, inline.always(termOf<Metric>(f64x2.sub(value, v128.load(at)))));
    second = f64x2.add(second, inline.always(termOf<Metric>(f64x2.sub(value, v128.load(at, 16)))));
  }
  v128.store(MEASURED, first);
  v128.store(MEASURED, second, 16);
}

export function measure(point: usize, panel: usize): void {
  if (settings.manhattan) inline.always(measureBy<Manhattan>(point, panel));
  else inline.always(measureBy<Euclidean>(point, panel));
}

/** Offers every row of panels [start, end) to a query. */
export function scan(query: usize, start: usize, end: usize): void {
  const point = pointOf(query);
  for (let panel = start; panel < end; panel++) {
    inline.always(measure(point, panel));
    const worst = f64x2.splat(inline.always(worstOf(query)));
    let near =
      i64x2.bitmask(f64x2.le(v128.load(MEASURED), worst)) |
      (i64x2.bitmask(f64x2.le(v128.load(MEASURED, 16), worst)) << 2);
    for (; near; near &= near - 1) {
      const lane = <usize>ctz(near);
      offer(
        query,
        load<f64>(MEASURED + lane * 8),
        load<i32>(settings.rowIds + (panel * PANEL_ROWS + lane) * 4),
      );
    }
  }
}
