// Rows that say the same thing twice, and whether chance explains them.
import { Random } from "@sepal/linalg";
import { type Levels, levelsOf } from "../stats/levels.js";
import type { DescribeRows, Finding } from "./finding.js";
import { combine } from "./rows.js";

/** Few-valued columns make equal rows by chance. It takes this many times more to be no accident. */
const TIMES_CHANCE = 3;
/** The audit allows more, as it takes the columns to be independent. */
const TIMES_INDEPENDENT_CHANCE = 10;
/** So few different rows are the cells of a contingency table, however their columns are related. */
const MAX_CELLS = 20;
/** So few repeats may be chance in any table, and cannot move a score. */
const FEW_REPEATS = { count: 5, share: 0.05 };
/** Natural repeats come with at least so many near misses. Copies come with a fraction of one. */
const MISSES_PER_MATCH = 2;
/** With few possible rows, most near misses are repeats themselves, and fewer are needed. */
const CROWDED = { cellsPerRow: 100, missesPerMatch: 0.5 };
/** A row's hash is the sum of one such number for each cell, which a double holds exactly. */
const HASH_RANGE = 2 ** 40;

/** The pairs of rows that have the same rank. */
function countEqualPairs({ ranks, count }: Levels): number {
  const seen = new Int32Array(count + 1);
  let pairs = 0;
  for (let row = 0; row < ranks.length; row++) pairs += seen[ranks[row]]++;
  return pairs;
}

/** The chance that two rows agree in a column. */
function matchRate(column: Levels): number {
  const rows = column.ranks.length;
  return countEqualPairs(column) / ((rows * (rows - 1)) / 2);
}

function pairsIfIndependent(columns: readonly Levels[], rows: number): number {
  return columns.reduce((pairs, column) => pairs * matchRate(column), (rows * (rows - 1)) / 2);
}

/** For each column in turn, the rows numbered by all the other columns. */
function* withoutEach(columns: readonly Levels[], rows: number): Generator<Levels> {
  const random = new Random(0);
  const hashes = columns.map(({ count }) =>
    Float64Array.from({ length: count + 1 }, () => Math.floor(random.uniform() * HASH_RANGE)),
  );
  const whole = new Float64Array(rows);
  columns.forEach(({ ranks }, col) => {
    for (let row = 0; row < rows; row++) whole[row] += hashes[col][ranks[row]];
  });
  for (const [col, { ranks }] of columns.entries()) {
    yield levelsOf(whole.map((hash, row) => hash - hashes[col][ranks[row]]));
  }
}

/**
 * Of the sets of rows that are equal but for one column, how many agree in that too, and how many
 * do not. Each set counts once, so that a few very common rows cannot drown the rest.
 */
function countAgreement(sets: Levels, distinct: Levels): { matches: number; misses: number } {
  const [sizes, equalPairs] = [0, 1].map(() => new Float64Array(sets.count + 1));
  const seen = new Int32Array(distinct.count + 1);
  sets.ranks.forEach((set, row) => {
    sizes[set]++;
    equalPairs[set] += seen[distinct.ranks[row]]++;
  });
  let [matches, shared] = [0, 0];
  sizes.forEach((size, set) => {
    if (size < 2) return;
    matches += equalPairs[set] / ((size * (size - 1)) / 2);
    shared++;
  });
  return { matches, misses: shared - matches };
}

/**
 * Where rows agree by chance, more still differ in just one column, however the columns are
 * related. Copies have no such neighbours.
 */
function nearMissesExplain(columns: readonly Levels[], distinct: Levels): boolean {
  const rows = distinct.ranks.length;
  let [matches, misses] = [0, 0];
  for (const sets of withoutEach(columns, rows)) {
    const agreement = countAgreement(sets, distinct);
    matches += agreement.matches / columns.length;
    misses += agreement.misses;
  }
  const cells = columns.reduce((product, { count }) => product * Math.max(count, 1), 1);
  const isCrowded = cells <= CROWDED.cellsPerRow * rows;
  return misses >= (isCrowded ? CROWDED.missesPerMatch : MISSES_PER_MATCH) * matches;
}

/** Numbers the distinct rows, if rows repeat more than chance explains, and enough to matter. */
export function findCopiedRows(columns: readonly Levels[], rows: number): Levels | undefined {
  const distinct = combine(columns, rows);
  const repeats = rows - distinct.count;
  const isNatural =
    repeats < Math.min(FEW_REPEATS.count, FEW_REPEATS.share * rows) ||
    (distinct.count <= MAX_CELLS && repeats > distinct.count) ||
    countEqualPairs(distinct) <= TIMES_CHANCE * pairsIfIndependent(columns, rows) ||
    nearMissesExplain(columns, distinct);
  return isNatural ? undefined : distinct;
}

/** Rows that equal an earlier one in all these columns. `skipped` rows are reported elsewhere. */
export function findDuplicateRows(
  columns: readonly Levels[],
  rows: number,
  skipped: ReadonlySet<number>,
  describeRows: DescribeRows,
): Finding[] {
  const combined = combine(columns, rows);
  const chance = TIMES_INDEPENDENT_CHANCE * pairsIfIndependent(columns, rows);
  if (countEqualPairs(combined) <= chance) return [];

  const seen = new Uint8Array(combined.count + 1);
  const repeats: number[] = [];
  combined.ranks.forEach((rank, row) => {
    if (seen[rank] && !skipped.has(row)) repeats.push(row);
    seen[rank] = 1;
  });
  if (repeats.length === 0) return [];
  const original = combined.ranks.indexOf(combined.ranks[repeats[0]]);
  const what =
    repeats.length === 1
      ? `repeats ${describeRows([original]).toLowerCase()}`
      : "repeat earlier rows";
  const message = `${describeRows(repeats)} ${what}. A case that was entered twice can be on both sides of a split, which flatters the score.`;
  return [{ kind: "duplicate-rows", rows: repeats, columns: [], message }];
}
