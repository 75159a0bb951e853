import { SepalError } from "../error.js";
import { show } from "../text.js";
import type { ColumnKind } from "./cell/schema.js";
import type { Column } from "./frame.js";

function kindOf(cell: unknown): ColumnKind | undefined {
  const type = typeof cell;
  if (type === "number" || type === "boolean" || type === "string") return type;
  if (type === "bigint") return "number";
  return cell instanceof Date ? "date" : undefined;
}

function losesDigits(cell: unknown): boolean {
  return typeof cell === "bigint" && !Number.isSafeInteger(Number(cell));
}

/**
 * Builds a column from cells that are all of one kind. With no value at all, it holds numbers.
 * Bigints too long for a number are codes, and are kept as text, as they are in a file.
 */
export function columnFromCells(
  name: string,
  rowCount: number,
  cellAt: (row: number) => unknown,
): Column {
  const values = new Float64Array(rowCount);
  const codes = new Map<string, number>();
  let kind: ColumnKind | undefined;
  let optional = false;
  for (let row = 0; row < rowCount; row++) {
    const cell = cellAt(row);
    if (cell === null || cell === undefined || Number.isNaN(cell)) {
      optional ||= cell === undefined;
      values[row] = Number.NaN;
      continue;
    }
    const cellKind = kindOf(cell);
    kind ??= cellKind;
    if (cellKind === undefined || cellKind !== kind) {
      const remedy = cellKind
        ? `but the rows above it hold ${kind}s. Give a column one kind of value, with null for a missing value`
        : "which is not a number, boolean, date or string. Convert it or leave the column out";
      throw new SepalError(
        "invalid-input",
        `Column ${show(name)} has ${show(cell)} at row index ${row}, ${remedy}.`,
        { rows: [row], columns: [name], value: cell },
      );
    }
    if (typeof cell === "string") {
      const code = codes.get(cell) ?? codes.size;
      if (code === codes.size) codes.set(cell, code);
      values[row] = code;
    } else if (losesDigits(cell)) {
      return columnFromCells(name, rowCount, (i) => {
        const code = cellAt(i);
        return kindOf(code) === "number" && !Number.isNaN(code) ? String(code) : code;
      });
    } else {
      values[row] = Number(cell);
    }
  }
  return {
    name,
    kind: kind ?? "number",
    values,
    ...(kind === "string" && { categories: [...codes.keys()] }),
    ...(optional && { notation: { optional } }),
  };
}

/** The record at an index. Anything else there is refused. */
export function recordAt(records: readonly object[], row: number): Record<string, unknown> {
  const record = records[row];
  if (typeof record === "object" && record !== null && !Array.isArray(record)) {
    return record as Record<string, unknown>;
  }
  throw new SepalError(
    "invalid-input",
    `Row index ${row} is ${show(record)}, where a record such as { age: 31 } is expected.`,
    { rows: [row] },
  );
}

/** Every key that any record has, in the order first seen. */
export function recordKeys(records: readonly object[]): string[] {
  const keys = new Set<string>();
  let previous: string[] = [];
  for (let row = 0; row < records.length; row++) {
    const own = Object.keys(recordAt(records, row));
    for (let i = 0; i < own.length; i++) if (own[i] !== previous[i]) keys.add(own[i]);
    previous = own;
  }
  return [...keys];
}

/** One key of every record as a column. A record without the key has a missing value there. */
export function columnFromRecords(records: readonly object[], name: string): Column {
  const rows = records as readonly Record<string, unknown>[];
  // Only a name such as "constructor" can be inherited, so only then is ownership checked.
  const cellAt =
    name in Object.prototype
      ? (row: number): unknown => (Object.hasOwn(rows[row], name) ? rows[row][name] : undefined)
      : (row: number): unknown => rows[row][name];
  return columnFromCells(name, rows.length, cellAt);
}
