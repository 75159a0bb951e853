// What is unusual about a row.
import { type ColumnSchema, showList } from "@sepal/linalg";
import type { RowCell } from "./read-row.js";

export interface AnswerColumn extends ColumnSchema {
  /** What training's values lay between, and how far beyond that a value is not yet unusual. */
  readonly range?: readonly [low: number, high: number, margin: number];
}

/** The kind of note that a cell calls for, and the end of its message. */
export function remarkOn(
  cell: RowCell,
  column: AnswerColumn,
): [kind: "unknown-category" | "out-of-range", what: string] | undefined {
  if (column.categories && !column.openEnded && typeof cell === "string") {
    if (!column.categories.includes(cell))
      return ["unknown-category", `none of the categories ${showList(column.categories)}`];
  } else if (column.range) {
    const [low, high, margin] = column.range;
    if ((cell as number) < low - margin || (cell as number) > high + margin) {
      const ends =
        column.kind === "date" ? [low, high].map((end) => new Date(end).toJSON()) : [low, high];
      return ["out-of-range", `far outside the training range of ${ends.join(" to ")}`];
    }
  }
  return undefined;
}
