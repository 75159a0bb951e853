import { parseNumber } from "./parse-number.js";
import { readingsOf } from "./readings.js";
import type { ColumnSchema } from "./schema.js";

/** What to do about a cell that could not be converted, where there is more to say than its kind. */
export function remedyFor(cell: unknown, column: ColumnSchema): string | undefined {
  const { kind, notation } = column;
  const number = parseNumber(String(Object(cell) === cell ? "" : cell).trim());
  const hasTwoMeanings = readingsOf(cell, column)?.every((value) => !Number.isNaN(value));
  if (kind === "date") {
    if (hasTwoMeanings) return "The day or the month could come first. Write it as 2024-03-25";
    return number && "A number could count days or seconds. Write it as 2024-03-25";
  }
  if (kind !== "number" || !number) return undefined;
  if (hasTwoMeanings)
    return "The comma could be a decimal mark or group thousands. Write 1.234 or 1234";
  if (notation?.unit === "%") return "Training had percentages. Write it with its sign, as in 7.5%";
  return notation?.unit
    ? `Training had them in ${notation.unit}. Convert it`
    : "Training had no unit. Write it as the training data did";
}
