import type { ColumnKind, Notation } from "./cell/schema.js";

/** A cell as users write it. `null`, `undefined` and `NaN` are all a missing value. */
export type Cell = number | bigint | boolean | Date | string | null | undefined;

/** A column's name and kind, and for text the dictionary that its codes point into. */
export interface ColumnHeader {
  readonly name: string;
  readonly kind: ColumnKind;
  /** Distinct texts, in no set order; some may be unused. Present when `kind` is "string". */
  readonly categories?: readonly string[];
  /** How its cells were written. A model that is fitted on the column reads new cells by it. */
  readonly notation?: Notation;
}

export interface Column extends ColumnHeader {
  /**
   * One number for each row, NaN where missing. A boolean is 0 or 1, a date is milliseconds since
   * 1970 in UTC, and text is an index into `categories`.
   */
  readonly values: Float64Array;
}

/** Named columns of equal length: all that models need to know of a table. */
export interface Frame {
  readonly rowCount: number;
  readonly columns: readonly Column[];
}

export function isFrame(value: unknown): value is Frame {
  const frame = value as Partial<Frame> | null | undefined;
  return typeof frame?.rowCount === "number" && Array.isArray(frame.columns);
}

/** The cell that a column's stored number stands for. */
export function cellOf(
  column: ColumnHeader,
  value: number,
): number | boolean | Date | string | null {
  if (Number.isNaN(value)) return null;
  if (column.categories) return column.categories[value];
  if (column.kind === "boolean") return value === 1;
  return column.kind === "date" ? new Date(value) : value;
}
