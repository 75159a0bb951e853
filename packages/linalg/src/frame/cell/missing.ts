import type { Notation } from "./schema.js";

const USUAL = /^(?:NA|#?N\/A|n\/a|NaN|nan|null|NULL|\?|<NA>|NaT|\\N)$/;

/** Among words these may be values: None, sodium, the name Nan. */
const AMONG_VALUES = /^(?:-+|[–—.]|none|nil|null|-?nan|n[./]?a\.?)$/i;

/** Whether a trimmed text marks a missing value in a column of any kind. */
export function isMissing(text: string, { missing, usualMissing = true }: Notation = {}): boolean {
  return text === "" || missing?.includes(text) || (usualMissing && USUAL.test(text));
}

/** Whether it does so only among numbers, booleans or dates. */
export function isMissingAmongValues(
  text: string,
  { usualMissing = true }: Notation = {},
): boolean {
  return usualMissing && AMONG_VALUES.test(text);
}

/** Whether a number is a marker such as -999, however either is spelt. */
export function isMarker(value: number, { missing }: Notation = {}): boolean {
  return missing?.some((marker) => Number(marker) === value && marker.trim() !== "") === true;
}
