import type { RawCell, ValueKind } from "./read-cell.js";

/** A column whose format states its kind, with values as a table holds them. The reader may keep them. */
export interface TypedValues {
  readonly kind: ValueKind;
  readonly values: Float64Array;
}

/** A column of text as indices into `texts`, with NaN for a missing value. The reader may keep them. */
export interface CodedTexts {
  readonly kind: "string";
  readonly values: Float64Array;
  readonly texts: readonly string[];
}

/** Cells that need not be examined one by one. */
export type TypedCells = TypedValues | CodedTexts;

export function cellAt(cells: TypedCells, row: number): RawCell {
  const value = cells.values[row];
  if (Number.isNaN(value)) return null;
  if (cells.kind === "string") return cells.texts[value];
  if (cells.kind === "date") return new Date(value);
  return cells.kind === "boolean" ? value === 1 : value;
}
