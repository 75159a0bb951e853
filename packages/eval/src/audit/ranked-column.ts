import type { Column } from "@sepal/linalg";
import { type Levels, levelsOf } from "../stats/levels.js";

/** A column, with what several rules need to know of it. */
export interface RankedColumn extends Column, Levels {
  /** The rows that have a value. */
  readonly present: number;
}

export function withRanks(column: Column): RankedColumn {
  const { ranks, count } = levelsOf(column.values);
  let present = 0;
  for (let row = 0; row < ranks.length; row++) present += Number(ranks[row] > 0);
  return { ...column, ranks, count, present };
}

/** Whether every row has the same value, or none has any. */
export function isConstant({ count, present, ranks }: RankedColumn): boolean {
  return count === 0 || (count === 1 && present === ranks.length);
}

export function isWhole({ kind, values }: Column): boolean {
  return (
    kind === "number" && values.every((value) => Number.isInteger(value) || Number.isNaN(value))
  );
}
