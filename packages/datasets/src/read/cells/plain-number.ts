const PLUS = 0x2b;
const MINUS = 0x2d;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;

/** With this as the decimal mark, only whole numbers are plain. */
export const NO_MARK = -1;

/** Every power of ten that a float64 holds exactly. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/**
 * The number in `text` from `start` to `end`, if it is digits with at most a sign, one `mark` and
 * an exponent, and does not look like a code. NaN for anything else, which `parseNumber` then takes.
 */
export function plainNumber(text: string, start: number, end: number, mark: number): number {
  const sign = text.charCodeAt(start);
  const first = sign === MINUS || sign === PLUS ? start + 1 : start;
  let digits = 0;
  let markAt = -1;
  for (let at = first; at < end; at++) {
    const code = text.charCodeAt(at);
    const digit = code - ZERO;
    if (digit >= 0 && digit <= 9) digits = 10 * digits + digit;
    else if (code === mark && markAt < 0) markAt = at;
    else {
      const hasExponent = (code | LOWER_CASE_BIT) === LOWER_E && markAt >= 0;
      return hasExponent ? byEngine(text, start, end, markAt) : Number.NaN;
    }
  }
  if (end - first <= Number(markAt >= 0)) return Number.NaN;
  const direction = sign === MINUS ? -1 : 1;
  const isExact = digits <= Number.MAX_SAFE_INTEGER;
  if (markAt < 0) {
    const isPadded = end - first > 2 && text.charCodeAt(first) === ZERO;
    return isPadded || !isExact ? Number.NaN : direction * digits;
  }
  // Where both operands are exact, their quotient is correctly rounded (Clinger, 1990).
  const decimals = end - markAt - 1;
  if (isExact && decimals < POWERS.length) return (direction * digits) / POWERS[decimals];
  return byEngine(text, start, end, markAt);
}

function byEngine(text: string, start: number, end: number, markAt: number): number {
  const cell = text.slice(start, end);
  const value = Number(text[markAt] === "." ? cell : cell.replace(",", "."));
  return Number.isFinite(value) ? value : Number.NaN;
}
