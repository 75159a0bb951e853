// Rows that say nothing, and rows that say the same thing twice.
import { showList } from "@sepal/linalg";
import { type Levels, levelsOf } from "../stats/levels.js";
import type { Finding } from "./finding.js";
import type { Profile } from "./profile.js";

/** Few-valued columns make equal rows by chance. It takes this many times more to be a finding. */
const TIMES_CHANCE = 10;
/** Zeros are taken for filled gaps only if they are this much rarer by chance, column by column. */
const TIMES_CHANCE_OF_ZEROS = 1000;

function describeRows(rows: readonly number[]): string {
  return rows.length === 1 ? `Row index ${rows[0]}` : `Row indices ${showList(rows)}`;
}

/** Rows of nothing but gaps or, where chance would not give them, of gaps and zeros. */
export function findEmptyRows(features: readonly Profile[], rows: number): Finding[] {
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
  const gapsOnly = blank.filter((row) => !hasCell[row]);
  const empty = blank.length > TIMES_CHANCE_OF_ZEROS * expected ? blank : gapsOnly;
  if (empty.length === 0) return [];
  const content = empty.length > gapsOnly.length ? "gaps or zeros" : "gaps";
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

/** The pairs of rows that have the same rank. */
function countEqualPairs({ ranks, count }: Levels): number {
  const seen = new Int32Array(count + 1);
  let pairs = 0;
  for (let row = 0; row < ranks.length; row++) pairs += seen[ranks[row]]++;
  return pairs;
}

/** Rows that equal an earlier one in all these columns. `skipped` rows are reported elsewhere. */
export function findDuplicateRows(
  columns: readonly Profile[],
  rows: number,
  skipped: ReadonlySet<number>,
): Finding[] {
  const combined = combine(columns, rows);
  if (combined.count === rows) return [];
  const allPairs = (rows * (rows - 1)) / 2;
  const expected = columns.reduce(
    (pairs, column) => (pairs * countEqualPairs(column)) / allPairs,
    allPairs,
  );
  if (countEqualPairs(combined) <= TIMES_CHANCE * expected) return [];

  const seen = new Uint8Array(combined.count + 1);
  const repeats: number[] = [];
  combined.ranks.forEach((rank, row) => {
    if (seen[rank] && !skipped.has(row)) repeats.push(row);
    seen[rank] = 1;
  });
  if (repeats.length === 0) return [];
  const original = combined.ranks.indexOf(combined.ranks[repeats[0]]);
  const what = repeats.length === 1 ? `repeats row index ${original}` : "repeat earlier rows";
  const message = `${describeRows(repeats)} ${what}. A case that was entered twice can be on both sides of a split, which flatters the score.`;
  return [{ kind: "duplicate-rows", rows: repeats, columns: [], message }];
}
