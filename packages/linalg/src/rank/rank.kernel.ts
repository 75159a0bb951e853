import {
  bitLength,
  ENTRY_BYTES,
  entryOf,
  KEY_BITS,
  keyAt,
  payloadAt,
  sortEntries,
} from "./sort.as";

export { ENTRY_BYTES } from "./sort.as";

/** Keys have this many bits more than it takes to count the values, so that few share a key. */
const SPARE_KEY_BITS = 6;

@unmanaged
class Settings {
  rows: i32;
  /** Where each row's rank is written. */
  ranks: usize;
  /** An entry for each row. Those of the rows with a value end up in rising order. */
  entries: usize;
  spareEntries: usize;
}

export const SETTINGS = memory.data(offsetof<Settings>(), 16);
const settings = changetype<Settings>(SETTINGS);

function valueOfEntry(values: usize, entry: usize): f64 {
  return load<f64>(values + payloadAt(entry) * 8);
}

function setRank(entry: usize, rank: i32): void {
  store<i32>(settings.ranks + payloadAt(entry) * 4, rank);
}

/** Keys of 0 for minus infinity, 2 for infinity, and 1 for the values between, which have a range. */
function setInfinitiesApart(values: usize, entries: usize, end: usize): void {
  for (let entry = entries; entry < end; entry += ENTRY_BYTES) {
    const value = valueOfEntry(values, entry);
    const key = isFinite(value) ? 1 : value < 0 ? 0 : 2;
    store<u64>(entry, entryOf(key, payloadAt(entry)));
  }
}

/**
 * Sorts by a short key that rises with the value, then does the same within each run of equal keys.
 * Each level narrows the range by the key's bits, so the exponent's range bounds the depth.
 * Ranks go on from `lastRank`, and the last one given is returned.
 */
function rankEntries(values: usize, entries: usize, count: i32, lastRank: i32): i32 {
  const end = entries + count * ENTRY_BYTES;
  let extremes = f64x2.splat(f64.NEGATIVE_INFINITY);
  for (let entry = entries; entry < end; entry += ENTRY_BYTES) {
    extremes = f64x2.pmax(
      extremes,
      f64x2.mul(f64x2.splat(valueOfEntry(values, entry)), f64x2(-1, 1)),
    );
  }
  const low = -f64x2.extract_lane(extremes, 0);
  const high = f64x2.extract_lane(extremes, 1);
  if (low === high) {
    lastRank++;
    for (let entry = entries; entry < end; entry += ENTRY_BYTES) setRank(entry, lastRank);
    return lastRank;
  }

  const bits = min(KEY_BITS, bitLength(count) + SPARE_KEY_BITS);
  const topKey = f64((1 << bits) - 1);
  // Halving keeps the widest range of doubles finite.
  const shrink = isFinite(high - low) ? 1.0 : 0.5;
  const range = high * shrink - low * shrink;
  if (isFinite(range)) {
    for (let entry = entries; entry < end; entry += ENTRY_BYTES) {
      const share = (valueOfEntry(values, entry) * shrink - low * shrink) / range;
      store<u64>(entry, entryOf(i32(share * topKey), payloadAt(entry)));
    }
  } else {
    setInfinitiesApart(values, entries, end);
  }
  sortEntries(entries, count, bits, settings.spareEntries);

  for (let run = entries; run < end; ) {
    let runEnd = run + ENTRY_BYTES;
    while (runEnd < end && keyAt(runEnd) === keyAt(run)) runEnd += ENTRY_BYTES;
    if (runEnd === run + ENTRY_BYTES) setRank(run, ++lastRank);
    else lastRank = rankEntries(values, run, i32((runEnd - run) / ENTRY_BYTES), lastRank);
    run = runEnd;
  }
  return lastRank;
}

/** Numbers a column's distinct values from 1, gives NaN 0, and returns how many rows have a value. */
export function rankColumn(column: usize): i32 {
  const entries = settings.entries;
  let count = 0;
  for (let row = 0, rows = settings.rows; row < rows; row++) {
    store<i32>(settings.ranks + row * 4, 0);
    store<u64>(entries + count * ENTRY_BYTES, entryOf(0, row));
    count += i32(!isNaN(load<f64>(column + row * 8)));
  }
  if (count > 0) rankEntries(column, entries, count, 0);
  return count;
}

/** After `rankColumn`, this leaves the values in rising order. An entry is as long as a value. */
export function replaceEntriesByValues(column: usize, count: i32): void {
  const end = settings.entries + count * ENTRY_BYTES;
  for (let entry = settings.entries; entry < end; entry += ENTRY_BYTES)
    store<f64>(entry, valueOfEntry(column, entry));
}
