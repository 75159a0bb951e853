import { isMarker } from "./missing.js";
import { readingsOf } from "./readings.js";
import type { ColumnSchema } from "./schema.js";

/**
 * The number that a column of numbers, booleans or dates holds for a cell: NaN if it is missing, and
 * undefined if it has no meaning there, or two. Where the kind is not known, what is no number is missing.
 */
export function convertValue(cell: unknown, column: ColumnSchema): number | undefined {
  const readings = readingsOf(cell, column);
  if (!readings) return Number.NaN;
  const [first, second] = readings;
  let value = Number.isNaN(first) ? second : first;
  // The notation decides only between two.
  if (first < second || first > second) {
    const settled =
      column.kind === "date"
        ? column.notation?.dateOrder
        : (column.notation?.decimal ?? (String(cell).includes(".") && "."));
    value = settled ? (settled === "." || settled === "mdy" ? first : second) : Number.NaN;
  }
  if (Number.isNaN(value)) return column.kind ? undefined : value;
  return column.notation?.missing && isMarker(value, column.notation.missing) ? Number.NaN : value;
}
