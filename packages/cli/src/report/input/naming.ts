// What a report calls the rows of a user's table, and the thing that it predicts.
import type { Table, Value } from "@sepal/datasets";
import { findIdColumns } from "@sepal/eval";
import { looseName, SepalError, show } from "@sepal/linalg";
import { hasAddress } from "../addresses.js";
import { cellText } from "../format.js";
import type { About } from "../report.js";

export interface NamingFlags {
  readonly target: string;
  readonly id?: string;
  readonly drop?: readonly string[];
}

export const DROPPED_ROW = "named by --drop-row";

export function spell(value: Value): string {
  if (value instanceof Date) return value.toISOString().replace("T00:00:00.000Z", "");
  return String(value ?? "");
}

/** Each row's id as the file has it, or its number from 1. */
export function idsOf(table: Table, column: string | undefined): string[] {
  if (column !== undefined) return table.column(column).map(spell);
  return Array.from({ length: table.rowCount }, (_, row) => String(row + 1));
}

export function keptRows(
  ids: readonly string[],
  dropRow: readonly string[],
  column?: string,
): number[] {
  const loose = ids.map(looseName);
  const unknown = dropRow.find((id) => !loose.includes(looseName(id)));
  if (unknown !== undefined) {
    const where =
      column === undefined
        ? `Rows go by their number, from 1 to ${ids.length}, unless --id names a column of ids.`
        : `No row has that in column ${show(column)}. --id names another column.`;
    throw new SepalError("invalid-option", `--drop-row ${show(unknown)} matches no row. ${where}`);
  }
  const dropped = new Set(dropRow.map(looseName));
  return [...ids.keys()].filter((row) => !dropped.has(loose[row]));
}

/** `--id`, or else a column that identifies rows: for choice, one of text with no addresses. */
export function idColumn(table: Table, { id, target, drop = [] }: NamingFlags): string | undefined {
  if (id !== undefined) return table.select(id).columnNames[0];
  // A column may have been dropped to keep its names out of the report.
  const dropped = drop.map((name) => table.select(name).columnNames[0]);
  const ids = findIdColumns(table, { target }).filter((name) => !dropped.includes(name));
  const found = table.select(...ids).columns;
  const usable = found.filter(({ categories }) => !categories?.some(hasAddress));
  return (usable.find(({ kind }) => kind === "string") ?? usable[0] ?? found[0])?.name;
}

export function namesOf(ids: readonly string[], column?: string): string[] {
  return ids.map((name, row) => (column && name && !hasAddress(name) ? name : `Row ${row + 1}`));
}

export function aboutOf(
  file: string | null,
  subject: Pick<About, "target" | "unit" | "positive" | "negative">,
): About {
  const { target, positive, negative } = subject;
  const sought = `${target} = ${typeof positive === "boolean" ? cellText(positive) : positive}`;
  const classes = negative === null ? "manyClasses" : "twoClasses";
  return {
    title: `${negative === null ? `Predicting ${target}` : `Finding ${sought}`} in ${file}`,
    task: positive === null ? "number" : classes,
    rankingTitle: "Which rows?",
    rankingCaution: null,
    isFictional: false,
    rowNoun: ["row", "rows"],
    positiveNoun: [`row with ${sought}`, `rows with ${sought}`],
    ...subject,
  };
}
