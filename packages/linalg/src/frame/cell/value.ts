import { DAY } from "./calendar.js";
import { parseDate } from "./parse-date.js";
import { parseNumber } from "./parse-number.js";
import { convertWith, either, type Reader, type Readings, readWith } from "./readings.js";
import type { ColumnSchema } from "./schema.js";
import { truthOf } from "./truth.js";
import { inUnitOf } from "./units.js";

/** A smaller count is within three years of 1970 as milliseconds, so may be of seconds or days. */
const FEWEST_MILLISECONDS = 1e11;

export function numberReader(inUnit: typeof inUnitOf): Reader {
  return (text, cell, column) => {
    if (!text) return either(inUnit(column, cell as number, ""));
    // Among measurements, 5g is no name.
    const spaced = column.notation?.unit ? text.replace(/(\d)([a-zA-Z°]+)$/, "$1 $2") : text;
    const number = parseNumber(spaced);
    if (!number)
      return either(column.binary || /^(?:true|false)$/i.test(text) ? truthOf(text) : undefined);
    const { withPoint, withComma, unit } = number;
    return [inUnit(column, withPoint, unit), inUnit(column, withComma, unit)];
  };
}

const readNumber: Reader = /* @__PURE__ */ numberReader(inUnitOf);

export function readBoolean(text: string, cell: unknown): Readings {
  return either(truthOf(text || String(cell)));
}

export function readDate(text: string, cell: unknown): Readings {
  if (cell instanceof Date) return either(cell.getTime());
  const date = parseDate(
    (text || String(cell)).replace(/^((?:19|20)\d\d)(\d\d)(\d\d)$/, "$1-$2-$3"),
  );
  if (date) return [date.monthFirst, date.dayFirst];
  // Digits in a text are too often something else, such as 202403251030.
  const time = typeof cell === "number" || typeof cell === "bigint" ? Number(cell) : Number.NaN;
  return either(Math.abs(time) >= FEWEST_MILLISECONDS || time % DAY === 0 ? time : undefined);
}

function readerOf({ kind }: ColumnSchema): Reader {
  if (kind === "boolean") return readBoolean;
  return kind === "date" ? readDate : readNumber;
}

/** What a cell can mean in a column of numbers, booleans or dates. Null if it is missing. */
export function readingsOf(cell: unknown, column: ColumnSchema): Readings | null {
  return readWith(readerOf(column), cell, column);
}

/** `convertWith`, by the column's kind. Where that is not known, what is no number is missing. */
export function convertValue(cell: unknown, column: ColumnSchema): number | undefined {
  return convertWith(readerOf(column), cell, column);
}
