import { DAY } from "./calendar.js";
import { textOf } from "./category.js";
import { isMarker, isMissing, isMissingAmongValues } from "./missing.js";
import { parseDate } from "./parse-date.js";
import { parseNumber } from "./parse-number.js";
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

/** Digits and signs as East Asian keyboards type them, in their usual width. */
export function narrowed(text: string): string {
  return /^[０-９．，－＋／：％]+$/.test(text) ? text.normalize("NFKC") : text;
}

function either(value = Number.NaN): Readings {
  return [value, value];
}

function readNumber(text: string, column: ColumnSchema): Readings {
  const number = parseNumber(text);
  if (!number)
    return either(column.binary || /^(?:true|false)$/i.test(text) ? truthOf(text) : undefined);
  const { withPoint, withComma, unit } = number;
  return [inUnitOf(column, withPoint, unit), inUnitOf(column, withComma, unit)];
}

function readDate(cell: unknown, text: string): Readings {
  if (cell instanceof Date) return either(cell.getTime());
  const date = parseDate(text.replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, "$1-$2-$3"));
  if (date) return [date.monthFirst, date.dayFirst];
  // Digits in a text are too often something else, such as 202403251030.
  const time = typeof cell === "string" ? Number.NaN : Number(text);
  return either(Math.abs(time) >= FEWEST_MILLISECONDS || time % DAY === 0 ? time : undefined);
}

/** What a cell can mean in a column of numbers, booleans or dates. Null if it is missing. */
export function readingsOf(cell: unknown, column: ColumnSchema): Readings | null {
  const { kind, notation } = column;
  if (typeof cell === "number") {
    if (Number.isNaN(cell) || isMarker(cell, notation)) return null;
    if (kind === "number" || column.verbatim) return either(inUnitOf(column, cell, ""));
  }
  const text = textOf(cell)?.trim();
  if (text === undefined) return either();
  if (isMissing(text, notation) || isMissingAmongValues(text, notation)) return null;
  if (isMarker(Number(text), notation)) return null;
  if (kind === "boolean") return either(truthOf(text));
  return kind === "date" ? readDate(cell, narrowed(text)) : readNumber(narrowed(text), column);
}

/**
 * The number that a column of numbers, booleans or dates holds for a cell: NaN if it is missing,
 * and undefined if it has no meaning there, or two. The notation decides only between two.
 */
export function convertValue(cell: unknown, column: ColumnSchema): number | undefined {
  const { kind, notation = {} } = column;
  const readings = readingsOf(cell, column);
  if (!readings) return Number.NaN;
  const [first, second] = readings;
  let value = Number.isNaN(first) ? second : first;
  if (first < second || first > second) {
    const presumed = kind !== "date" && String(cell).includes(".") ? "." : undefined;
    const settled = (kind === "date" ? notation.dateOrder : notation.decimal) ?? presumed;
    value = settled ? readings[Number(settled === "," || settled === "dmy")] : Number.NaN;
  }
  if (Number.isNaN(value)) return kind ? undefined : value;
  return isMarker(value, notation) ? Number.NaN : value;
}
