export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function threeDecimals(value: number): string {
  return Number.isNaN(value) ? "-" : value.toFixed(3).replace("-0.000", "0.000");
}

/** Four significant digits, or all that come before the point, in the unit that the file had. */
export function amount(value: number, { unit }: { readonly unit?: string }): string {
  const shown = unit === "%" ? 100 * value : value;
  const digits = shown.toLocaleString(
    "en-US",
    Math.abs(shown) < 1000 ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 },
  );
  if (!unit || unit === "%") return digits + (unit ?? "");
  return /\p{Sc}$/u.test(unit) ? digits.replace(/^-?/, (sign) => sign + unit) : `${digits} ${unit}`;
}
