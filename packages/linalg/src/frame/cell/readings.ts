// What a cell can mean in a column of numbers, booleans or dates.
import { DAY } from "./calendar.js";
import { textOf } from "./category.js";
import { isMarker, isMissing, isMissingAmongValues } from "./missing.js";
import { parseDate } from "./parse-date.js";
import { parseAmount, parseNumber } from "./parse-number.js";
import type { ColumnSchema } from "./schema.js";
import { truthOf } from "./truth.js";
import { inUnitOf } from "./units.js";

/**
 * A cell's value with a decimal point or the month first, and with a decimal comma or the day
 * first. It is NaN where it cannot be read so.
 */
export type Readings = readonly [number, number];

/** A smaller count is within three years of 1970 as milliseconds, so may be of seconds or days. */
const FEWEST_MILLISECONDS = 1e11;

function either(value = Number.NaN): Readings {
  return [value, value];
}

/** Digits and signs as East Asian keyboards type them, in their usual width. All lie between these two. */
export function narrowed(text: string): string {
  return /^[％-：]+$/.test(text) ? text.normalize("NFKC") : text;
}

function readNumber(text: string, column: ColumnSchema): Readings {
  // Among measurements, 5g is no name.
  const spaced = column.notation?.unit ? text.replace(/(\d)([a-zA-Z°]+)$/, "$1 $2") : text;
  const number = (column.notation?.unit || column.verbatim ? parseNumber : parseAmount)(spaced);
  if (!number)
    return either(column.binary || /^(?:true|false)$/i.test(text) ? truthOf(text) : undefined);
  const [withPoint, withComma, unit] = number;
  return [inUnitOf(column, withPoint, unit), inUnitOf(column, withComma, unit)];
}

function readDate(text: string, cell: unknown): Readings {
  if (cell instanceof Date) return either(cell.getTime());
  const date = parseDate(text.replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, "$1-$2-$3"));
  if (date) return [date.monthFirst, date.dayFirst];
  // Digits in a text are too often something else, such as 202403251030.
  const time = typeof cell === "number" || typeof cell === "bigint" ? Number(cell) : Number.NaN;
  return either(Math.abs(time) >= FEWEST_MILLISECONDS || time % DAY === 0 ? time : undefined);
}

function readNumeral(cell: number, column: ColumnSchema): Readings | null {
  if (Number.isNaN(cell) || (column.notation?.missing && isMarker(cell, column.notation.missing)))
    return null;
  if (column.verbatim) return either(cell);
  if (column.kind === "date") return readDate(String(cell), cell);
  return either(column.kind === "boolean" ? truthOf(String(cell)) : inUnitOf(column, cell, ""));
}

/** Null if the cell is missing. */
export function readingsOf(cell: unknown, column: ColumnSchema): Readings | null {
  if (typeof cell === "number") return readNumeral(cell, column);
  const written = textOf(cell)?.trim();
  if (written === undefined) return either();
  if (isMissing(written, column.notation) || isMissingAmongValues(written, column.notation))
    return null;
  const text = narrowed(written);
  if (column.kind === "date") return readDate(text, cell);
  return column.kind === "boolean" ? either(truthOf(text)) : readNumber(text, column);
}
