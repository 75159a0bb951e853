// What converting a number, a boolean and a date share. Each kind's reader is passed in, so that code
// which needs one kind carries only that.
import { textOf } from "./category.js";
import { isMarker, isMissing, isMissingAmongValues } from "./missing.js";
import type { ColumnSchema } from "./schema.js";

/**
 * A cell's value with a decimal point or the month first, and with a decimal comma or the day
 * first. It is NaN where it cannot be read so.
 */
export type Readings = readonly [number, number];

/** Reads a cell that is not missing. `text` is the cell as trimmed text, or "" for a number. */
export type Reader = (text: string, cell: unknown, column: ColumnSchema) => Readings;

export function either(value = Number.NaN): Readings {
  return [value, value];
}

/** Digits and signs as East Asian keyboards type them, in their usual width. */
export function narrowed(text: string): string {
  return /^[０-９．，－＋／：％]+$/.test(text) ? text.normalize("NFKC") : text;
}

/** What a cell can mean, or null if it is missing. */
export function readWith(read: Reader, cell: unknown, column: ColumnSchema): Readings | null {
  const { notation } = column;
  if (typeof cell === "number") {
    if (Number.isNaN(cell) || isMarker(cell, notation)) return null;
    return column.verbatim ? either(cell) : read("", cell, column);
  }
  const text = textOf(cell)?.trim();
  if (text === undefined) return either();
  const isNone = isMissing(text, notation) || isMissingAmongValues(text, notation);
  return isNone ? null : read(narrowed(text), cell, column);
}

/**
 * The number that a column holds for a cell: NaN if it is missing, and undefined if it has no
 * meaning there, or two. The notation decides only between two.
 */
export function convertWith(read: Reader, cell: unknown, column: ColumnSchema): number | undefined {
  const { kind, notation = {} } = column;
  const readings = readWith(read, cell, column);
  if (!readings) return Number.NaN;
  const [first, second] = readings;
  let value = Number.isNaN(first) ? second : first;
  if (first < second || first > second) {
    const presumed = String(cell).includes(".") && ".";
    const settled = kind === "date" ? notation.dateOrder : (notation.decimal ?? presumed);
    value = settled ? readings[Number(settled === "," || settled === "dmy")] : Number.NaN;
  }
  if (Number.isNaN(value)) return kind ? undefined : value;
  return isMarker(value, notation) ? Number.NaN : value;
}
