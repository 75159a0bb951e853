const PLUS = 0x2b;
const MINUS = 0x2d;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;
/** One more digit still fits in 64 bits. */
const MOST_DIGITS: u64 = u64(1e18);
const LARGEST_EXACT: u64 = u64(f64.MAX_SAFE_INTEGER);
/** Multiplying by this splits a float64 into two halves whose products are exact (Dekker, 1971). */
const SPLITTER: f64 = f64((1 << 27) + 1);
/** Far above the relative error of the correction in `quotient`. */
const MARGIN: f64 = 1 / f64(1 << 30);

/** Every power of ten that a float64 holds exactly. */
const POWERS = memory.data<f64>([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17,
  1e18, 1e19, 1e20, 1e21, 1e22,
]);
const LARGEST_POWER = 22;

const LANES = 16;
/** Constant vectors, which V8 loads faster than it builds them. */
const VECTORS = memory.data(6 * LANES, LANES);
for (let i = 0; i < LANES; i++) store<i8>(VECTORS + i, i - LANES);
v128.store(VECTORS, i16x8.splat((10 << 8) | 1), 16);
v128.store(VECTORS, i32x4.splat((1 << 16) | 100), 32);
v128.store(VECTORS, i32x4.splat((1 << 16) | 10_000), 48);
v128.store(VECTORS, i8x16.splat(i8(ZERO)), 64);
v128.store(VECTORS, i8x16.splat(9), 80);

export function digitAt(at: usize): u32 {
  return u32(load<u8>(at)) - ZERO;
}

/** What rounding takes from a * b, exactly. */
function productError(a: f64, b: f64): f64 {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** Correctly rounded, or NaN if it is too near a tie to tell. */
function quotient(digits: u64, divisor: f64): f64 {
  const head = f64(digits);
  const estimate = head / divisor;
  const remainder = head - estimate * divisor - productError(estimate, divisor);
  const correction = (remainder + f64(i64(digits - u64(head)))) / divisor;
  const value = estimate + correction * (1 + MARGIN);
  return value === estimate + correction * (1 - MARGIN) ? value : NaN;
}

/** The exponent that fills the rest of a cell, or one that is out of range. */
function exponentAt(at: usize, end: usize): i32 {
  const sign = load<u8>(at, 1);
  const first = sign === MINUS || sign === PLUS ? at + 2 : at + 1;
  if ((load<u8>(at) | LOWER_CASE_BIT) !== LOWER_E || first >= end || end - first > 3)
    return i16.MAX_VALUE;
  let exponent = 0;
  for (at = first; at < end; at++) {
    if (digitAt(at) > 9) return i16.MAX_VALUE;
    exponent = 10 * exponent + digitAt(at);
  }
  return sign === MINUS ? -exponent : exponent;
}

/** Any plain number, a digit at a time. */
function longNumber(first: usize, end: usize, mark: i32): f64 {
  let digits: u64 = 0;
  let markAt: usize = 0;
  let at = first;
  for (; at < end; at++) {
    const digit = digitAt(at);
    if (digit <= 9 && digits < MOST_DIGITS) digits = 10 * digits + digit;
    else if (i32(load<u8>(at)) === mark && markAt === 0) markAt = at;
    else break;
  }
  if (markAt === 0) {
    const isPlain = at === end && at > first && load<u8>(first) !== ZERO;
    return isPlain && digits <= LARGEST_EXACT ? f64(i64(digits)) : NaN;
  }
  const decimals = i32(at - markAt) - 1 - (at < end ? exponentAt(at, end) : 0);
  if (at === first + 1 || abs(decimals) > LARGEST_POWER) return NaN;
  const power = load<f64>(POWERS + 8 * abs(decimals));
  if (digits > LARGEST_EXACT) return decimals < 0 ? NaN : quotient(digits, power);
  // Where both operands are exact, the result is correctly rounded (Clinger, 1990).
  return decimals < 0 ? f64(i64(digits)) * power : f64(i64(digits)) / power;
}

/** The whole number in the first `count` lanes other than `markAt`, each of which is a digit's value. */
function joinDigits(digits: v128, count: i32, markAt: i32): f64 {
  // The digits move to the last lanes, and a negative lane number gives 0.
  const lanes = i8x16.add(v128.load(VECTORS), i8x16.splat(i8(count)));
  const aligned = i8x16.swizzle(
    digits,
    i8x16.sub(lanes, i8x16.ge_s(lanes, i8x16.splat(i8(markAt)))),
  );
  const pairs = i16x8.shr_u(i16x8.mul(aligned, v128.load(VECTORS, 16)), 8);
  const fours = i32x4.dot_i16x8_s(pairs, v128.load(VECTORS, 32));
  const eights = i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(VECTORS, 48));
  return f64(i64(i32x4.extract_lane(eights, 0)) * 100_000_000 + i32x4.extract_lane(eights, 1));
}

/**
 * What the host's `plainNumber` gives for these bytes, or else NaN. A short number takes no branch
 * that depends on its length or sign, since those cannot be predicted.
 */
export function plainNumber(start: usize, end: usize, mark: i32): f64 {
  const sign = load<u8>(start);
  const first = start + usize(sign === MINUS) + usize(sign === PLUS);
  const direction = f64(1 - 2 * i32(sign === MINUS));
  const length = min(i32(end - first), LANES);
  const bytes = v128.load(first);
  const digits = i8x16.sub(bytes, v128.load(VECTORS, 64));
  const others = ~i8x16.bitmask(i8x16.le_u(digits, v128.load(VECTORS, 80))) & ((1 << length) - 1);
  const marks = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(i8(mark))));
  const count = length - i32(others !== 0);
  if (i32(length === LANES) | i32(count === 0) | (others & ~marks) | (others & (others - 1))) {
    return direction * longNumber(first, end, mark);
  }
  if (i32(others === 0) & i32(length > 2) & i32(load<u8>(first) === ZERO)) return NaN;
  const markAt = ctz(others | (1 << length));
  const power = load<f64>(POWERS + 8 * (count - markAt));
  return (direction * inline.always(joinDigits(digits, count, markAt))) / power;
}
