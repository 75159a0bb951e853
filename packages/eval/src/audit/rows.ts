// Rows that say nothing, and rows that say the same.
import { type Levels, levelsOf } from "../stats/levels.js";
import type { DescribeRows, Finding } from "./finding.js";
import type { RankedColumn } from "./ranked-column.js";

/** Zeros are taken for filled-in missing values only if they are this much rarer by chance, column by column. */
const TIMES_CHANCE_OF_ZEROS = 1000;

/** Rows of nothing but missing values or, where chance would not give them, of those and zeros. */
export function findEmptyRows(
  features: readonly RankedColumn[],
  rows: number,
  describeRows: DescribeRows,
): Finding[] {
  if (features.length === 0) return [];
  const hasCell = new Uint8Array(rows);
  const hasValue = new Uint8Array(rows);
  let expected = rows;
  for (const { kind, values, ranks } of features) {
    let blanks = 0;
    for (let row = 0; row < rows; row++) {
      const isBlank = ranks[row] === 0 || (kind === "number" && values[row] === 0);
      hasCell[row] |= Number(ranks[row] > 0);
      hasValue[row] |= Number(!isBlank);
      blanks += Number(isBlank);
    }
    expected *= blanks / rows;
  }
  const blank = [...hasValue.keys()].filter((row) => !hasValue[row]);
  const missingOnly = blank.filter((row) => !hasCell[row]);
  const empty = blank.length > TIMES_CHANCE_OF_ZEROS * expected ? blank : missingOnly;
  if (empty.length === 0) return [];
  const content = empty.length > missingOnly.length ? "missing values or zeros" : "missing values";
  const [verb, object] = empty.length === 1 ? ["has", "it"] : ["have", "them"];
  const message = `${describeRows(empty)} ${verb} nothing but ${content} to learn from. Leave ${object} out.`;
  return [{ kind: "empty-rows", rows: empty, columns: [], message }];
}

/** Numbers the distinct combinations of some columns' ranks, exactly and without hashing. */
export function combine(columns: Iterable<Levels>, rows: number): Levels {
  const keys = new Float64Array(rows);
  let span = 1;
  for (const { ranks, count } of columns) {
    if (span * (count + 1) > Number.MAX_SAFE_INTEGER) {
      const soFar = levelsOf(keys);
      if (soFar.count === rows) return soFar;
      keys.set(soFar.ranks);
      span = soFar.count + 1;
    }
    for (let row = 0; row < rows; row++) keys[row] = keys[row] * (count + 1) + ranks[row];
    span *= count + 1;
  }
  return levelsOf(keys);
}
