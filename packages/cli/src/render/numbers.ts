/** A double has no more. */
const MAX_DIGITS = 17;

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function threeDecimals(value: number): string {
  return Number.isNaN(value) ? "-" : value.toFixed(3).replace("-0.000", "0.000");
}

/** The significant digits of a value that give `digits` of them to a difference of `spread`, too. */
export function digitsFor(value: number, spread: number, digits: number): number {
  const magnitude = (of: number): number => Math.floor(Math.log10(Math.abs(of)));
  return Math.min(MAX_DIGITS, digits + Math.max(0, magnitude(value) - magnitude(spread) || 0));
}

/**
 * Four significant digits, or all that come before the point, in the unit that the file had. It has
 * more where it must be told from values that are only `spread` away.
 */
export function amount(
  value: number,
  { unit }: { readonly unit?: string },
  spread?: number,
): string {
  const shown = unit === "%" ? 100 * value : value;
  const needed = Math.max(4, digitsFor(shown, 1, 1), spread ? digitsFor(value, spread, 2) : 0);
  const digits = shown.toLocaleString("en-US", { maximumSignificantDigits: needed });
  if (!unit || unit === "%") return digits + (unit ?? "");
  return /\p{Sc}$/u.test(unit) ? digits.replace(/^-?/, (sign) => sign + unit) : `${digits} ${unit}`;
}
