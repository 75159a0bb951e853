// One row as cells. Like all that a compiled model shares, it names only what it needs.
import {
  type ColumnKind,
  type ColumnSchema,
  looseColumnName,
  SepalError,
  show,
} from "@sepal/linalg";
import { convertWith, type Reader } from "@sepal/linalg/cells";
import { isRequired } from "../../data/expected-columns.js";
import type { FeatureColumn, Features } from "../../data/features.js";

/** A category's text, or the number that any other cell is held as. NaN is a missing value. */
export type RowCell = number | string;

/** Its result is null or NaN for a missing value, and undefined for a cell that it cannot read. */
export type Converter = (column: ColumnSchema) => (given: unknown) => RowCell | null | undefined;

export type Converters = { readonly [Kind in ColumnKind]?: Converter };

/** For each column, what the caller gave, and what the model makes of it. */
export type ReadRow = readonly [given: readonly unknown[], cells: readonly RowCell[]];

export function valueConverter(read: Reader): Converter {
  return (column) => (given) => convertWith(read, given, column);
}

function valuesByName(columns: readonly ColumnSchema[], row: object): unknown[] {
  return columns.map((column) => {
    const { name, unused } = column;
    if (unused || Object.hasOwn(row, name)) return row[name as keyof object];
    const keys = Object.keys(row).filter(
      (key) =>
        looseColumnName(key) === looseColumnName(name) && !columns.some((own) => own.name === key),
    );
    if (keys.length === 1) return row[keys[0] as keyof object];
    if (keys.length === 0 && !isRequired(column)) return null;
    throw new SepalError(
      "missing-column",
      `The row needs one key ${show(name)}. Use null for a missing value.`,
      { columns: [name] },
    );
  });
}

/** Reads a record by its keys. An array, or any row of a model without names, is read in order. */
export function rowReader(
  columns: readonly ColumnSchema[],
  named: boolean,
  converters: Converters,
  remedyFor?: (given: unknown, column: ColumnSchema) => string | undefined,
): (row: object) => ReadRow {
  const converts = columns.map((column) => converters[column.kind ?? "number"]?.(column));
  return (row) => {
    if (Object(row) !== row)
      throw new SepalError("invalid-input", `The row is ${show(row)}, not a record.`);
    const isInOrder = !named || Symbol.iterator in row;
    const given = isInOrder ? Object.values(row) : valuesByName(columns, row);
    if (given.length !== columns.length) {
      throw new SepalError(
        "shape-mismatch",
        `The row needs ${columns.length} values, not ${given.length}.`,
      );
    }
    const cells = columns.map((column, col) => {
      const { name, kind, unused } = column;
      if (unused) return kind === "string" ? "" : 0;
      const value = given[col];
      const cell = converts[col]?.(value);
      if (cell !== undefined && !isInfinite(cell)) return cell ?? Number.NaN;
      throw new SepalError(
        "invalid-input",
        `The row has ${show(value)} for ${show(name)}, which is not a ${kind} as training had them. ${remedyFor?.(value, column) ?? "Convert it"}, or use null for a missing value.`,
        { columns: [name], value },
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
