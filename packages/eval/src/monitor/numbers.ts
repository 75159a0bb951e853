// Numbers summarised so that no figure is one row's own.
import type { ColumnProfile } from "@sepal/models";

export type Spread = NonNullable<ColumnProfile["spread"]>;

export const DAY = 86_400_000;
/** The greatest distance from 1970, in days, that a `Date` can have. */
const LAST_DAY = 1e8;
const CUT_SHARES = [0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.98];
/** A figure may stray by this share of the rows from its quantile, to be a rounder one. */
const LEEWAY = 0.002;
/** More digits than this show the error of binary arithmetic. */
const CLEAN_DIGITS = 15;
const SHARE_DIGITS = 4;

/** A share, short enough to keep a saved profile small. */
export function shareOf(part: number, whole: number): number {
  return Number((part / whole || 0).toPrecision(SHARE_DIGITS));
}

/** How many sorted values pass a test that only the lower ones pass. */
export function countWhile(sorted: Float64Array, test: (value: number) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Single precision decides, so that 0.1 is on the same side after a file has stored it so. */
export function countUpTo(sorted: Float64Array, cut: number): number {
  return countWhile(sorted, (value) => Math.fround(value) <= Math.fround(cut));
}

export function withoutZeros(sorted: Float64Array): Float64Array {
  const start = countWhile(sorted, (value) => value < 0);
  const end = countWhile(sorted, (value) => value <= 0);
  return sorted
    .slice()
    .copyWithin(start, end)
    .subarray(0, sorted.length - (end - start));
}

/** The roundest number among the values within `margin` places of a quantile. */
function roundQuantile(sorted: Float64Array, share: number, margin: number): number {
  const last = sorted.length - 1;
  const reach = margin + Math.floor(LEEWAY * last);
  const place = Math.min(Math.max(Math.round(share * last), reach), last - reach);
  const [low, high] = [sorted[place - reach], sorted[place + reach]];
  for (let digits = 1; digits <= CLEAN_DIGITS; digits++) {
    const rounded = Number(sorted[place].toPrecision(digits));
    if (rounded >= low && rounded <= high) return rounded;
  }
  return sorted[place];
}

/** The ends, rounded outwards to the leading digit of the distance between them. */
function roundBounds(sorted: Float64Array, limit: number): [low: number, high: number] {
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  const step = 10 ** Math.floor(Math.log10(Math.min(most - least, limit)));
  if (step === 0) return [least, most];
  const above = (value: number): number => {
    const rounded = Number((Math.ceil(value / step) * step).toPrecision(CLEAN_DIGITS));
    return Math.min(Math.max(value, rounded), limit);
  };
  return [0 - above(-least), above(most) + 0];
}

/** A quantile is blurred over `margin` values on each side, which `sorted` must have. */
export function rangeOf(
  sorted: Float64Array,
  isDate: boolean,
  margin: number,
): Pick<ColumnProfile, "typical" | "low" | "high"> {
  const values = isDate ? sorted.map((time) => time / DAY) : sorted;
  const [low, high] = roundBounds(values, isDate ? LAST_DAY : Number.MAX_VALUE);
  const restore = (value: number): number => (isDate ? Math.round(value * DAY) : value);
  return {
    typical: restore(roundQuantile(values, 0.5, margin)),
    low: restore(low),
    high: restore(high),
  };
}

export function spreadOf(sorted: Float64Array, margin: number): Spread {
  const others = withoutZeros(sorted);
  const shares = others.length > 2 * margin ? CUT_SHARES : [];
  const rounded = shares.map((share) => roundQuantile(others, share, margin));
  // Where many values tie at the lowest cut, only one below it can show that they have fallen.
  if (countUpTo(others, rounded[0]) > CUT_SHARES[1] * others.length && rounded[0] > 0)
    rounded.push(rounded[0] / 2);
  const cuts = [...new Set(rounded)].sort((a, b) => a - b);
  return {
    zeros: shareOf(sorted.length - others.length, sorted.length),
    cuts,
    shares: cuts.map((cut) => shareOf(countUpTo(others, cut), others.length)),
  };
}
