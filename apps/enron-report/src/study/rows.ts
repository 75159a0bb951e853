// The rules by which the published study ordered and dropped rows. The order decides every split.
import type { Table } from "@sepal/datasets";
import { compareText, looseName } from "@sepal/linalg";

/** Row indices in code point order of their names, less the rows that are named in `except`. */
export function inNameOrder(names: readonly string[], except: readonly string[] = []): number[] {
  const unwanted = except.map(looseName);
  return [...names.keys()]
    .filter((row) => !unwanted.includes(looseName(names[row])))
    .sort((a, b) => compareText(names[a], names[b]));
}

/** Those of `rows` that have something other than a missing value or a zero in one of the columns. */
export function withAnyValue(
  table: Table,
  rows: readonly number[],
  columns: readonly string[],
): number[] {
  const chosen = table.select(...columns).columns;
  return rows.filter((row) => chosen.some(({ values }) => values[row]));
}
