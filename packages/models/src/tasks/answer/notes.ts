// What is unusual about a row.
import { type ColumnSchema, showList } from "@sepal/linalg";
import { DAY } from "@sepal/linalg/cells";
import type { RowCell } from "./read-row.js";

export interface AnswerColumn extends ColumnSchema {
  /** What training's values lay between. */
  readonly range?: readonly [low: number, high: number];
}

/** New rows are later than the training rows, so a date may be this far outside in any case. */
const DATE_MARGIN_DAYS = 3653;

/** The kind of note that a cell calls for, and the end of its message. */
export function remarkOn(
  cell: RowCell,
  column: AnswerColumn,
): [kind: "unknown-category" | "out-of-range", what: string] | undefined {
  if (typeof cell === "string") {
    if (column.categories && !column.openEnded && !column.categories.includes(cell))
      return ["unknown-category", `none of the categories ${showList(column.categories)}`];
  } else if (column.range) {
    const [low, high] = column.range;
    // A value is far outside once it is further from the range than the range is wide.
    const margin =
      column.kind === "date"
        ? Math.max(high - low, DATE_MARGIN_DAYS * DAY)
        : high - low || Math.abs(high) || 1;
    if (cell < low - margin || cell > high + margin) {
      const ends =
        column.kind === "date" ? column.range.map((end) => new Date(end).toJSON()) : column.range;
      return ["out-of-range", `far outside the training range of ${ends.join(" to ")}`];
    }
  }
  return undefined;
}
