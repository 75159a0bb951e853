// Stored numbers, indices and marks of missing values, turned into a column's float64 values.
import { demand } from "./demand.as";

/** How a number of some width is stored. */
export const SIGNED = 0;
export const UNSIGNED = 1;
export const FLOATING = 2;

function widenEach<Stored>(from: usize, count: usize, to: usize): void {
  for (let i: usize = 0; i < count; i++)
    store<f64>(to + 8 * i, f64(load<Stored>(from + i * sizeof<Stored>())));
}

function widenLongs(from: usize, count: usize, isSigned: bool, divisor: i64, to: usize): bool {
  const largest = i64(f64.MAX_SAFE_INTEGER);
  const shift = isSigned ? largest : 0;
  let isExact = true;
  for (let at: usize = 0; at < 8 * count; at += 8) {
    let value = load<i64>(from + at);
    if (divisor > 1) value = value / divisor - i64(value % divisor < 0);
    if (u64(value + shift) > u64(largest + shift)) isExact = false;
    store<f64>(to + at, f64(value));
  }
  return isExact;
}

/**
 * Numbers of `bits` bits each. Integers of 64 are first divided, exactly, and rounded down. False if
 * one is then too large for a float64 to be sure of its digits.
 */
export function widen(
  from: usize,
  count: usize,
  type: i32,
  bits: i32,
  divisor: i32,
  to: usize,
): bool {
  const isSigned = type === SIGNED;
  if (type === FLOATING) {
    if (bits === 32) widenEach<f32>(from, count, to);
    else memory.copy(to, from, 8 * count);
  } else if (bits === 64) return widenLongs(from, count, isSigned, divisor, to);
  else if (bits === 32)
    isSigned ? widenEach<i32>(from, count, to) : widenEach<u32>(from, count, to);
  else if (bits === 16)
    isSigned ? widenEach<i16>(from, count, to) : widenEach<u16>(from, count, to);
  else if (bits === 8) isSigned ? widenEach<i8>(from, count, to) : widenEach<u8>(from, count, to);
  else for (let i: usize = 0; i < count; i++) store<f64>(to + 8 * i, f64(bitAt(from, i)));
  return true;
}

export function bitAt(bitmap: usize, index: usize): i32 {
  return (i32(load<u8>(bitmap + (index >> 3))) >> i32(index & 7)) & 1;
}

/** Arrow keeps a place for each missing value, and a bit that is 0. */
export function markMissing(values: usize, count: usize, validity: usize): void {
  for (let i: usize = 0; i < count; i++) {
    const at = values + 8 * i;
    store<u64>(
      at,
      select<u64>(load<u64>(at), reinterpret<u64>(NaN), inline.always(bitAt(validity, i))),
    );
  }
}

/** Parquet stores only the `present` values. This moves them to the rows whose level is 1. */
export function spread(values: usize, present: usize, levels: usize, count: usize): void {
  let from = values + 8 * present;
  for (let row = count; row-- > 0; ) {
    const level = load<u32>(levels + 4 * row);
    from -= 8 * level;
    store<u64>(values + 8 * row, select<u64>(load<u64>(from), reinterpret<u64>(NaN), level));
  }
}

/**
 * Parquet's runs of one repeated integer, or of integers packed in `bits` bits each. They are written
 * as 32-bit integers, and their sum is returned.
 */
export function unpackRuns(from: usize, end: usize, bits: u32, count: usize, to: usize): u32 {
  demand(bits <= 32);
  const mask = (u64(1) << bits) - 1;
  const limit = to + 4 * count;
  let sum: u32 = 0;
  while (to < limit) {
    let header: u64 = 0;
    for (let shift: u64 = 0, byte = -1; byte < 0; shift += 7) {
      byte = load<i8>(from++);
      header |= u64(byte & 0x7f) << shift;
    }
    const isPacked = (header & 1) === 1;
    const length = usize(min<u64>(isPacked ? (header >> 1) * 8 : header >> 1, (limit - to) >> 2));
    const stop = to + 4 * length;
    const bytes = usize(((isPacked ? u64(length) : 1) * bits + 7) >> 3);
    demand(from <= end && bytes <= end - from);
    if (isPacked) {
      for (let position: u64 = 0; to < stop; to += 4, position += bits) {
        const value = u32((load<u64>(from + usize(position >> 3)) >> (position & 7)) & mask);
        store<u32>(to, value);
        sum += value;
      }
    } else {
      const value = u32(load<u64>(from) & mask);
      for (; to < stop; to += 16) v128.store(to, i32x4.splat(value));
      sum += value * u32(length);
      to = stop;
    }
    from += bytes;
  }
  return sum;
}

export function lookUp(
  indices: usize,
  count: usize,
  dictionary: usize,
  size: usize,
  to: usize,
): void {
  for (let i: usize = 0; i < count; i++) {
    const index = load<usize>(indices + 4 * i);
    demand(index < size);
    store<u64>(to + 8 * i, load<u64>(dictionary + 8 * index));
  }
}
