// What is unusual about a row.
import { type ColumnSchema, showList } from "@sepal/linalg";
import type { RowCell } from "./read-row.js";

export interface AnswerColumn extends ColumnSchema {
  /** What training's values lay between, and how far beyond that a value is not yet unusual. */
  readonly range?: readonly [low: number, high: number, margin: number];
}

/** Gives the kind of note that a cell calls for, and the end of its message. */
export type CellCheck = (
  cell: RowCell,
  column: AnswerColumn,
) => [kind: "unknown-category" | "out-of-range", what: string] | undefined;

export const checkCategory: CellCheck = (cell, { categories, openEnded }) =>
  categories && !openEnded && typeof cell === "string" && !categories.includes(cell)
    ? ["unknown-category", `none of the categories ${showList(categories)}`]
    : undefined;

export const checkRange: CellCheck = (cell, { range, kind }) => {
  if (!range) return undefined;
  const [low, high, margin] = range;
  if (!((cell as number) < low - margin || (cell as number) > high + margin)) return undefined;
  const ends = [low, high].map((end) => (kind === "date" ? new Date(end).toJSON() : end));
  return ["out-of-range", `far outside the training range of ${ends.join(" to ")}`];
};
