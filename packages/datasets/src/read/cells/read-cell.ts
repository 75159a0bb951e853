import type { ColumnKind } from "@sepal/linalg";
import { spell } from "../../table/write-csv.js";
import type { ReadOptions } from "../read-options.js";
import { parseDate } from "./parse-date.js";
import { parseNumber } from "./parse-number.js";

/** A cell as a format's library gives it. */
export type RawCell = string | number | bigint | boolean | Date | null | undefined;

export type ValueKind = Exclude<ColumnKind, "string">;

/** One of two ways to read: 0 is a decimal point or month first, 1 a decimal comma or day first. */
export type Convention = 0 | 1;

/** A text's value under each convention, NaN where that convention cannot read it. */
export interface Reading {
  readonly kind: ValueKind;
  readonly values: readonly [number, number];
  readonly unit?: string;
  readonly isCode?: boolean;
}

const GAPS = new Set([
  "NA",
  "N/A",
  "n/a",
  "NaN",
  "nan",
  "null",
  "NULL",
  "?",
  "#N/A",
  "<NA>",
  "NaT",
  "\\N",
]);

const LONGEST_GAP = Math.max(...[...GAPS].map(({ length }) => length));

/** Among numbers these are gaps. Among words they may be values: None, sodium, the name Nan. */
const GAPS_AMONG_VALUES = /^(?:-+|[–—.]|none|nil|null|-?nan|n[./]?a\.?)$/i;

/** Digits and signs as East Asian keyboards type them. */
const FULL_WIDTH = /^[０-９．，－＋／：％]+$/;

export function isGap(text: string, { missing, usualMissing = true }: ReadOptions): boolean {
  if (text === "" || missing?.includes(text)) return true;
  return usualMissing && text.length <= LONGEST_GAP && GAPS.has(text);
}

export function isGapAmongValues(text: string, { usualMissing = true }: ReadOptions): boolean {
  return usualMissing && GAPS_AMONG_VALUES.test(text);
}

/** What a trimmed text stands for, or undefined if it is a word. */
export function readText(text: string): Reading | undefined {
  if (FULL_WIDTH.test(text)) return readText(text.normalize("NFKC"));
  if (/^(?:true|false)$/i.test(text)) {
    const value = Number(text.length === "true".length);
    return { kind: "boolean", values: [value, value] };
  }
  const number = parseNumber(text);
  if (number) {
    const { withPoint, withComma, unit, isCode } = number;
    return { kind: "number", values: [withPoint, withComma], unit, isCode };
  }
  return readDate(text);
}

export function readDate(text: string): Reading | undefined {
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

/** The kind of column that a cell would be at home in, or undefined for a gap. */
export function kindOfText(text: string, options: ReadOptions): ColumnKind | undefined {
  if (isGap(text, options) || isGapAmongValues(text, options)) return undefined;
  return readText(text)?.kind ?? "string";
}
