const PLUS = 0x2b;
const MINUS = 0x2d;
const ZERO = 0x30;
const LOWER_E = 0x65;
const LOWER_CASE_BIT = 0x20;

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
    if (digit >= 0 && digit <= 9) digits = digits * 10 + digit;
    else if (code === mark && markAt < 0) markAt = at;
    else if ((code | LOWER_CASE_BIT) === LOWER_E && markAt >= 0)
      return rounded(text, start, end, markAt);
    else return Number.NaN;
  }
  const isExact = digits <= Number.MAX_SAFE_INTEGER;
  if (markAt < 0) {
    const isPadded = end - first > 2 && text.charCodeAt(first) === ZERO;
    if (first === end || isPadded || !isExact) return Number.NaN;
    return sign === MINUS ? -digits : digits;
  }
  if (end - first === 1) return Number.NaN;
  const decimals = end - markAt - 1;
  if (!isExact || decimals >= POWERS.length) return rounded(text, start, end, markAt);
  // Both operands are exact, so the quotient is correctly rounded (Clinger, 1990).
  return (sign === MINUS ? -digits : digits) / POWERS[decimals];
}

function rounded(text: string, start: number, end: number, markAt: number): number {
  const cell = text.slice(start, end);
  const value = Number(text[markAt] === "." ? cell : cell.replace(",", "."));
  return Number.isFinite(value) ? value : Number.NaN;
}

/** A number as people write it, under each decimal mark. NaN where that mark cannot read it. */
export interface WrittenNumber {
  readonly withPoint: number;
  readonly withComma: number;
  /** A currency or percent sign, or "". */
  readonly unit: string;
  /** A whole number that would lose digits as a float64, or lose the zeros in front of it. */
  readonly isCode: boolean;
}

const NUMBER =
  /^(?<open>\()?(?<sign>[-+−])?(?:(?<before>\p{Sc})\s?)?(?<innerSign>[-−])?(?<digits>[.,]?\d(?:[\d.,'’\s]{0,400}[\d.,])?)(?:[eE](?<exponent>[-+]?\d{1,3}))?(?:\s?(?<after>[\p{Sc}%]))?(?<close>\))?$/u;

/** Thousands come in threes after one kind of separator, or in India's twos and a three. */
const WITH_POINT =
  /^(\d*|[1-9]\d{0,2}([,'’\s])\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?$/;
const WITH_COMMA = /^(\d*|[1-9]\d{0,2}([.'’\s])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/;

export function parseNumber(text: string): WrittenNumber | undefined {
  if (/^[-+]?inf(inity)?$/i.test(text)) {
    const value = (text[0] === "-" ? -1 : 1) * Number.POSITIVE_INFINITY;
    return { withPoint: value, withComma: value, unit: "", isCode: false };
  }
  const parts = NUMBER.exec(text)?.groups;
  if (!parts) return undefined;
  const { open, close, sign, innerSign, before, after, digits, exponent = "0" } = parts;
  const signs = [open, sign, innerSign].filter(Boolean);
  if (!open !== !close || signs.length > 1 || (before && after)) return undefined;
  const unit = before ?? after ?? "";
  const direction = signs.length > 0 && sign !== "+" ? -1 : 1;
  const power = Number(exponent) - (unit === "%" ? 2 : 0);
  const read = (pattern: RegExp): number => {
    const match = pattern.exec(digits);
    const value = match && Number(`${match[1].replace(/\D/g, "")}.${match[3] ?? ""}e${power}`);
    return value !== null && Number.isFinite(value) ? direction * value : Number.NaN;
  };
  const withPoint = read(WITH_POINT);
  // Dollars and pounds do not have three decimals, so $1,234 is in no doubt.
  const isGrouped = /[$£]/.test(unit) && digits.includes(",") && !Number.isNaN(withPoint);
  const withComma = isGrouped ? Number.NaN : read(WITH_COMMA);
  if (Number.isNaN(withPoint) && Number.isNaN(withComma)) return undefined;
  const isCode = /^-?\d+$/.test(text) && (/^0\d\d/.test(text) || !Number.isSafeInteger(withPoint));
  return { withPoint, withComma, unit, isCode };
}
