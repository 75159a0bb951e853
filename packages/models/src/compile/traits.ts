// Code that reads cells asks much of each column, such as whether it has a unit. The build writes
// such code once for each set of traits that it asks about, and a module gets the one that it needs.
import type { Notation } from "@sepal/linalg";
import type { AnswerColumn } from "../tasks/answer/notes.js";

/** A column's traits are its kind, and those of these fields that it or its notation has. */
export const OPTIONAL_FIELDS: readonly (keyof AnswerColumn | keyof Notation)[] = [
  "binary",
  "categories",
  "dateOrder",
  "largestFraction",
  "missing",
  "openEnded",
  "optional",
  "range",
  "unit",
  "unused",
  "usualMissing",
  "verbatim",
];

/** The traits that any of the columns has. */
export function traitsOf(columns: readonly AnswerColumn[]): Set<string | undefined> {
  return new Set(
    columns.flatMap((column) => {
      const fields = { ...column, ...column.notation };
      return [column.kind, ...OPTIONAL_FIELDS.filter((field) => fields[field] !== undefined)];
    }),
  );
}
