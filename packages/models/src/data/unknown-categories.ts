import type { Input } from "./input.js";
import { matchInput } from "./match-input.js";
import { type InputShape, schemaOf } from "./schema.js";

export interface UnknownCategories {
  readonly column: string;
  /** In the order first met. */
  readonly texts: string[];
  readonly rows: number[];
}

/** The texts that are none of a model's categories in any spelling, for each column that has some. */
export function unknownCategories(X: Input, shape: InputShape): UnknownCategories[] {
  const { rows: rowCount, cols, data, columns } = matchInput(X, shape);
  return schemaOf(shape).columns.flatMap(({ name, categories, openEnded }, col) => {
    if (!categories || openEnded) return [];
    const known = new Set(categories);
    const given = columns[col].categories ?? [];
    const isUnknown = given.map((text) => !known.has(text));
    const rows: number[] = [];
    for (let row = 0; row < rowCount; row++) if (isUnknown[data[row * cols + col]]) rows.push(row);
    const texts = given.filter((_, code) => isUnknown[code]);
    return rows.length > 0 ? { column: name, texts, rows } : [];
  });
}
