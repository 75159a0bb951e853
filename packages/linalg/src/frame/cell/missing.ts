import type { Notation } from "./schema.js";

const USUAL = /^(?:NA|#?N\/A|n\/a|NaN|nan|null|NULL|\?|<NA>|NaT|\\N)$/;

/** Among words these may be values: None, sodium, the name Nan. */
const AMONG_VALUES = /^(?:-+|[–—.]|none|nil|null|-?nan|n[./]?a\.?)$/i;

/** Whether a trimmed text marks a missing value in a column of any kind. */
export function isMissing(text: string, notation?: Notation): boolean {
  if (!text || notation?.missing?.includes(text)) return true;
  return notation?.usualMissing !== false && USUAL.test(text);
}

/** Whether it does so only among numbers, booleans or dates. */
export function isMissingAmongValues(text: string, notation?: Notation): boolean {
  return notation?.usualMissing !== false && AMONG_VALUES.test(text);
}

/** Whether a number is a marker such as -999, however either is spelt. */
export function isMarker(value: number, markers: readonly string[]): boolean {
  return markers.some((marker) => Number(marker) === value && marker.trim() !== "");
}
