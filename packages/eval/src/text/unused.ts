import { showList } from "@sepal/linalg";
import type { Predictor } from "@sepal/models";

/** A sentence on the columns that a model was given and does not use, or none if it uses all. */
export function describeUnused({
  columns,
  usedColumns,
}: Pick<Predictor, "columns" | "usedColumns">): string[] {
  const used = new Set(usedColumns);
  const unused = columns.map(({ name }) => name).filter((name) => !used.has(name));
  if (unused.length === 0) return [];
  return [`Not used, as there is too little to learn from: ${showList(unused)}.`];
}
