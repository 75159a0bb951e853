// One row as cells.
import { type ColumnSchema, looseColumnName, SepalError, show } from "@sepal/linalg";
import { convertValue, remedyFor, textConverter } from "@sepal/linalg/cells";
import { isRequired } from "../../data/expected-columns.js";
import type { FeatureColumn, Features } from "../../data/features.js";

/** A category's text, or the number that any other cell is held as. NaN is a missing value. */
export type RowCell = number | string;

/** For each column, what the caller gave, and what the model makes of it. */
export type ReadRow = readonly [given: readonly unknown[], cells: readonly RowCell[]];

/** What to do about a key that a row lacks. The order of a request's keys is no stand-in for names. */
export function keyRemedy(named: boolean): string {
  return named
    ? "Use null for a missing value"
    : "The model was fitted without column names, so give it an array";
}

function valuesByName(columns: readonly ColumnSchema[], row: object, remedy: string): unknown[] {
  const keys = Object.keys(row);
  const values = Object.values(row);
  // The loose spelling of each key that is no column's own name.
  let spare: (string | false)[] | undefined;
  return columns.map((column, col) => {
    const { name } = column;
    // Looking a key up takes longer than all else that is done with a number.
    if (keys[col] === name) return values[col];
    if (column.unused || Object.hasOwn(row, name)) return row[name as keyof object];
    spare ??= keys.map((key) => columns.every(({ name }) => name !== key) && looseColumnName(key));
    const loose = looseColumnName(name);
    const at = spare.indexOf(loose);
    if (at < 0 ? !isRequired(column) : at === spare.lastIndexOf(loose)) return values[at];
    throw new SepalError("missing-column", `The row needs one key ${show(name)}. ${remedy}.`, {
      columns: [name],
    });
  });
}

/** Reads a record by its keys, and an array in order. `remedy` is from `keyRemedy`. */
export function rowReader(
  columns: readonly ColumnSchema[],
  remedy: string,
): (row: object) => ReadRow {
  const converters = columns.map((column) =>
    column.kind === "string"
      ? textConverter(column)
      : (value: unknown): number | undefined => convertValue(value, column),
  );
  return (row) => {
    if (Object(row) !== row)
      throw new SepalError("invalid-input", `The row is ${show(row)}, not a record.`);
    const given = Symbol.iterator in row ? Object.values(row) : valuesByName(columns, row, remedy);
    if (given.length !== columns.length) {
      throw new SepalError(
        "shape-mismatch",
        `The row needs ${columns.length} values, not ${given.length}.`,
      );
    }
    const cells = columns.map((column, col) => {
      if (column.unused) return column.kind === "string" ? "" : 0;
      const value = given[col];
      const cell = converters[col](value);
      if (cell !== undefined && !isInfinite(cell)) return cell ?? Number.NaN;
      throw new SepalError(
        "invalid-input",
        `The row has ${show(value)} for ${show(column.name)}, which is not a ${column.kind} as training had them. ${remedyFor(value, column) ?? "Convert it"}, or use null for a missing value.`,
        { columns: [column.name], value },
      );
    });
    return [given, cells];
  };
}

export function isInfinite(cell: RowCell | null): boolean {
  return cell === 1 / 0 || cell === -1 / 0;
}

/** A table of one row. */
export function featuresOf(
  cells: readonly RowCell[],
  headers: readonly FeatureColumn[],
  named = true,
): Features {
  const data = new Float64Array(cells.map((cell) => (typeof cell === "string" ? 0 : cell)));
  const columns = headers.map((header, col) => {
    const cell = cells[col];
    if (header.kind !== "string") return header;
    return { ...header, categories: typeof cell === "string" ? [cell] : [] };
  });
  return {
    rows: 1,
    cols: data.length,
    data,
    columns,
    named,
    mayHaveMissing: data.some(Number.isNaN),
  };
}
