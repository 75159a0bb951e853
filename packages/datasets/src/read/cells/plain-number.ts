const PLUS = 0x2b;
const MINUS = 0x2d;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;
/** Digits are gathered this many at a time in a 32-bit integer, which is faster than a float. */
const GROUP = 9;
/** Multiplying by this splits a float64 into two halves whose products are exact (Dekker, 1971). */
const SPLITTER = 2 ** 27 + 1;
/** Far above the relative error of the correction in `quotient`. */
const MARGIN = 2 ** -30;

/** Every power of ten that a float64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * The number in `text` from `start` to `end`, if it is digits with at most a sign, one `mark` and
 * an exponent, and does not look like a code. NaN for anything else, which `parseNumber` then takes.
 */
export function plainNumber(text: string, start: number, end: number, mark: number): number {
  const sign = text.charCodeAt(start);
  const first = sign === MINUS || sign === PLUS ? start + 1 : start;
  // Without the mark, the digits are high * 10^count + low.
  let high = 0;
  let low = 0;
  let count = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const code = text.charCodeAt(at);
    const digit = code - ZERO;
    if (digit >= 0 && digit <= 9) {
      if (count === GROUP) {
        high = high * POWERS[GROUP] + low;
        low = count = 0;
      }
      low = (low * 10 + digit) | 0;
      count++;
    } else if (code === mark && markAt < 0) {
      markAt = at;
    } else {
      const hasExponent = (code | LOWER_CASE_BIT) === LOWER_E && markAt >= 0;
      return hasExponent ? byEngine(text, start, end, markAt) : Number.NaN;
    }
  }
  if (count === 0) return Number.NaN;
  const direction = sign === MINUS ? -1 : 1;
  const digits = high * POWERS[count] + low;
  const isExact = digits <= Number.MAX_SAFE_INTEGER;
  if (markAt < 0) {
    const isPadded = end - first > 2 && text.charCodeAt(first) === ZERO;
    return isPadded || !isExact ? Number.NaN : direction * digits;
  }
  const decimals = end - markAt - 1;
  if (decimals < POWERS.length && high <= Number.MAX_SAFE_INTEGER) {
    // Where both operands are exact, their quotient is correctly rounded (Clinger, 1990).
    if (isExact) return (direction * digits) / POWERS[decimals];
    const value = quotient(high, POWERS[count], low, POWERS[decimals]);
    if (!Number.isNaN(value)) return direction * value;
  }
  return byEngine(text, start, end, markAt);
}

/** (high * scale + low) / divisor, correctly rounded, or NaN if it is too near a tie to tell. */
function quotient(high: number, scale: number, low: number, divisor: number): number {
  const head = high * scale;
  const estimate = head / divisor;
  const remainder = head - estimate * divisor - productError(estimate, divisor);
  const correction = (remainder + (productError(high, scale) + low)) / divisor;
  const value = estimate + correction * (1 + MARGIN);
  return value === estimate + correction * (1 - MARGIN) ? value : Number.NaN;
}

/** What rounding takes from a * b, exactly. */
function productError(a: number, b: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function byEngine(text: string, start: number, end: number, markAt: number): number {
  const cell = text.slice(start, end);
  const value = Number(text[markAt] === "." ? cell : cell.replace(",", "."));
  return Number.isFinite(value) ? value : Number.NaN;
}
