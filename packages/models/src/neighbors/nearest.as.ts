// Each query's nearest rows so far: a binary heap with the worst on top. Rows are ordered by
// distance and then by index, so the result does not depend on the order in which they are offered.
import { settings } from "./settings.as";

export function startNearest(queryCount: usize): void {
  for (let slot: usize = 0; slot < queryCount * settings.neighbourCount; slot++) {
    put(slot, Infinity, i32.MAX_VALUE);
  }
}

function put(slot: usize, distance: f64, row: i32): void {
  store<f64>(settings.distances + slot * 8, distance);
  store<i32>(settings.nearest + slot * 4, row);
}

function distanceAt(slot: usize): f64 {
  return load<f64>(settings.distances + slot * 8);
}

function rowAt(slot: usize): i32 {
  return load<i32>(settings.nearest + slot * 4);
}

function isWorseThan(slot: usize, distance: f64, row: i32): bool {
  const own = distanceAt(slot);
  return own > distance || (own === distance && rowAt(slot) > row);
}

/** Puts a row in place of the top of the heap that begins at slot `top`. */
function replaceTop(top: usize, size: usize, distance: f64, row: i32): void {
  let hole: usize = 0;
  for (let child: usize = 1; child < size; child = 2 * hole + 1) {
    const left = top + child;
    if (child + 1 < size)
      child += <usize>inline.always(isWorseThan(left + 1, distanceAt(left), rowAt(left)));
    if (!inline.always(isWorseThan(top + child, distance, row))) break;
    put(top + hole, distanceAt(top + child), rowAt(top + child));
    hole = child;
  }
  put(top + hole, distance, row);
}

/** The reduced distance past which no row can be among a query's nearest. */
export function worstOf(query: usize): f64 {
  return distanceAt(query * settings.neighbourCount);
}

export function offer(query: usize, distance: f64, row: i32): void {
  const top = query * settings.neighbourCount;
  if (inline.always(isWorseThan(top, distance, row)))
    replaceTop(top, settings.neighbourCount, distance, row);
}

/** Heapsort, which leaves each query's nearest row first. */
export function sortNearest(queryCount: usize): void {
  for (
    let top: usize = 0;
    top < queryCount * settings.neighbourCount;
    top += settings.neighbourCount
  ) {
    for (let size = settings.neighbourCount - 1; size > 0; size--) {
      const distance = distanceAt(top + size);
      const row = rowAt(top + size);
      put(top + size, distanceAt(top), rowAt(top));
      replaceTop(top, size, distance, row);
    }
  }
}
