import type { ColumnKind } from "@sepal/linalg";
import {
  isMissing,
  isMissingAmongValues,
  narrowed,
  parseDate,
  parseNumber,
  type Readings,
} from "@sepal/linalg/cells";
import { spell } from "../../table/write-csv.js";
import type { ReadOptions } from "../read-options.js";

/** A cell as a format's library gives it. */
export type RawCell = string | number | bigint | boolean | Date | null | undefined;

export type ValueKind = Exclude<ColumnKind, "string">;

/** One of two ways to read: 0 is a decimal point or month first, 1 a decimal comma or day first. */
export type Convention = 0 | 1;

/** A text's value under each convention, NaN where that convention cannot read it. */
export interface Reading {
  readonly kind: ValueKind;
  readonly values: Readings;
  readonly unit?: string;
  readonly isCode?: boolean;
}

/** A whole number that would lose digits as a float64, or lose the zeros in front of it. */
function isCode(text: string, value: number): boolean {
  if (!/^-?\d+$/.test(text)) return false;
  return /^0\d\d/.test(text) || (String(value) !== text && BigInt(value) !== BigInt(text));
}

/** What a trimmed text stands for, or undefined if it is a word. */
export function readText(written: string): Reading | undefined {
  const text = narrowed(written);
  if (/^(?:true|false)$/i.test(text)) {
    const value = Number(text.length === "true".length);
    return { kind: "boolean", values: [value, value] };
  }
  if (!/\d|inf/i.test(text)) return undefined;
  const number = parseNumber(text);
  if (number) {
    const [withPoint, withComma, unit] = number;
    return {
      kind: "number",
      values: [withPoint, withComma],
      unit,
      isCode: isCode(text, withPoint),
    };
  }
  return readDate(text);
}

/** `readText`, for a cell of a column that is already of some kind. */
export function readAs(kind: ValueKind | undefined, text: string): Reading | undefined {
  return (kind === "date" ? readDate(text) : undefined) ?? readText(text);
}

function readDate(text: string): Reading | undefined {
  const date = parseDate(text);
  return date && { kind: "date", values: [date.monthFirst, date.dayFirst] };
}

/** A cell as a CSV file would hold it. */
export function spellCell(cell: RawCell): string {
  if (typeof cell === "string") return cell.trim();
  if (cell === null || cell === undefined) return "";
  if (typeof cell === "bigint") return String(cell);
  if (Number.isNaN(Number(cell))) return "";
  if (cell instanceof Date) return spell("date", cell.getTime());
  return spell(typeof cell === "number" ? "number" : "boolean", Number(cell));
}

/** The kind of column that a cell would be at home in, or undefined if it is missing. */
export function kindOfText(text: string, options: ReadOptions): ColumnKind | undefined {
  if (isMissing(text, options) || isMissingAmongValues(text, options)) return undefined;
  if (/^-?\d{1,15}(?:\.\d{1,20})?$/.test(text)) return "number";
  return readText(text)?.kind ?? "string";
}
