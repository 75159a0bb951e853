// The exponential, its relatives and the logarithm of two numbers at once, to within about 1e-16.
import { addProduct } from "@sepal/linalg/src/product/panels.as";

// V8 rebuilds a vector constant from integers at each use, so a load from memory is quicker.
const NUMBERS = memory.data<f64>([
  1,
  // Far below anything that adds to 1, and high enough that products never become subnormal.
  -300,
  Math.LOG2E,
  // Adding 1.5 * 2^52 rounds to a whole number, which then sits in the low bits.
  6755399441055744,
  // ln 2 in two parts, the first so short that its multiples are exact.
  0.693359375,
  -2.1219444005469057e-4,
  Math.SQRT1_2,
  0.5,
  -0.0,
  // Low enough that the square of its exponential is finite.
  300,
]);
const ONE = 0;
const LOWEST_POWER = 1;
const LOG2_E = 2;
const ROUNDER = 3;
const LN2_HEAD = 4;
const LN2_TAIL = 5;
const ROOT_HALF = 6;
const HALF = 7;
const SIGN_BIT = 8;
const HIGHEST_POWER = 9;

/** The numerator of the [6/6] Padé approximant of exp. The denominator is the same at -x. */
const PADE = memory.data<f64>([1, 0.5, 5.0 / 44, 1.0 / 66, 1.0 / 792, 1.0 / 15840, 1.0 / 665280]);

/** The series of 2 atanh(s) / s in powers of s². */
const ATANH = memory.data<f64>([
  2,
  2.0 / 3,
  2.0 / 5,
  2.0 / 7,
  2.0 / 9,
  2.0 / 11,
  2.0 / 13,
  2.0 / 15,
  2.0 / 17,
  2.0 / 19,
]);

const MANTISSA_BITS = 52;

function entry(table: usize, index: i32): v128 {
  return v128.load64_splat(table + index * 8);
}

export function ones(): v128 {
  return entry(NUMBERS, ONE);
}

/** `table[at] + x table[at + step] + x² table[at + 2 step]` */
function quadratic(table: usize, at: i32, step: i32, x: v128): v128 {
  const inner = addProduct(entry(table, at + step), x, entry(table, at + 2 * step));
  return addProduct(entry(table, at), x, inner);
}

/**
 * e = exp(x) for x up to 700, as 2^k exp(r) with r near 0; or, with `asTanh`, (1 - e) / (1 + e).
 * The approximant is a fraction, so either takes one division. NaN stays NaN.
 */
function exponential(power: v128, asTanh: bool): v128 {
  const x = f64x2.pmax(power, entry(NUMBERS, LOWEST_POWER));
  const rounded = addProduct(entry(NUMBERS, ROUNDER), x, entry(NUMBERS, LOG2_E));
  const minusK = f64x2.sub(entry(NUMBERS, ROUNDER), rounded);
  const rough = addProduct(x, minusK, entry(NUMBERS, LN2_HEAD));
  const r = addProduct(rough, minusK, entry(NUMBERS, LN2_TAIL));
  const square = f64x2.mul(r, r);
  const even = addProduct(ones(), square, inline.always(quadratic(PADE, 2, 2, square)));
  const odd = f64x2.mul(r, inline.always(quadratic(PADE, 1, 2, square)));
  const twoToK = i64x2.add(i64x2.shl(rounded, MANTISSA_BITS), ones());
  const above = f64x2.mul(twoToK, f64x2.add(even, odd));
  const below = f64x2.sub(even, odd);
  if (asTanh) return f64x2.div(f64x2.sub(below, above), f64x2.add(below, above));
  return f64x2.div(above, below);
}

export function expOfNegative(x: v128): v128 {
  return inline.always(exponential(x, false));
}

/** Beyond ±300 it stays at its value there. */
export function expOf(x: v128): v128 {
  return inline.always(exponential(f64x2.pmin(x, entry(NUMBERS, HIGHEST_POWER)), false));
}

/** tanh(z / 2), which is twice the logistic function of z, less 1. */
export function tanhOfHalf(z: v128): v128 {
  const sign = v128.and(z, entry(NUMBERS, SIGN_BIT));
  return v128.or(sign, inline.always(exponential(v128.or(z, entry(NUMBERS, SIGN_BIT)), true)));
}

export function logisticFrom(tanhOfHalf: v128): v128 {
  return addProduct(entry(NUMBERS, HALF), entry(NUMBERS, HALF), tanhOfHalf);
}

/** ln x for any normal x above 0, as k ln 2 + ln m with m between √½ and √2. */
export function logOf(x: v128): v128 {
  const exponent = i64x2.shr_s(i64x2.sub(x, entry(NUMBERS, ROOT_HALF)), MANTISSA_BITS);
  const m = i64x2.sub(x, i64x2.shl(exponent, MANTISSA_BITS));
  const k = f64x2.sub(i64x2.add(exponent, entry(NUMBERS, ROUNDER)), entry(NUMBERS, ROUNDER));
  const s = f64x2.div(f64x2.sub(m, ones()), f64x2.add(m, ones()));
  const square = f64x2.mul(s, s);
  const sixth = f64x2.mul(square, f64x2.mul(square, square));
  let series = addProduct(inline.always(quadratic(ATANH, 6, 1, square)), sixth, entry(ATANH, 9));
  series = addProduct(inline.always(quadratic(ATANH, 3, 1, square)), sixth, series);
  series = addProduct(inline.always(quadratic(ATANH, 0, 1, square)), sixth, series);
  const small = addProduct(f64x2.mul(s, series), k, entry(NUMBERS, LN2_TAIL));
  return addProduct(small, k, entry(NUMBERS, LN2_HEAD));
}
