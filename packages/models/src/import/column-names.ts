import { show, showList } from "@sepal/linalg";
import { type ImportOptions, unsuitable } from "./options.js";
import { damaged, type SourceModel } from "./source-model.js";

type Naming = Pick<SourceModel, "columnCount" | "names">;

/** As LightGBM writes a name. */
function underscored(name: string): string {
  return name.replaceAll(" ", "_");
}

/** The user's names for the columns, or else the file's, or else those of any unnamed input. */
export function columnNames({ columnCount, names }: Naming, { columns }: ImportOptions): string[] {
  if (names && (names.length !== columnCount || new Set(names).size < columnCount))
    throw damaged(`it does not have a distinct name for each of its ${columnCount} columns`);
  if (!columns) return Array.from({ length: columnCount }, (_, col) => names?.[col] ?? `x${col}`);
  if (columns.length !== columnCount)
    throw unsuitable("columns", `must have ${columnCount} names, not ${columns.length}`);
  const own = names?.map(underscored) ?? [];
  const known = new Set(own);
  const moved = columns
    .map(underscored)
    .findIndex((name, col) => known.has(name) && name !== own[col]);
  if (moved < 0) return [...columns];
  throw unsuitable(
    "columns",
    `has ${show(columns[moved])} out of place. The order of training is ${showList(names ?? [])}`,
  );
}

/** The position of a column that an option names. */
export function findColumn(
  names: readonly string[],
  name: string,
  option: keyof ImportOptions,
): number {
  const col = names.includes(name) ? names.indexOf(name) : names.indexOf(underscored(name));
  if (col >= 0) return col;
  throw unsuitable(option, `names ${show(name)}, which is none of its columns: ${showList(names)}`);
}
