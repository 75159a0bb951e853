// Splits that test on later rows than they train on, for rows in any order and with tied times.
import { range } from "@sepal/models/internal";
import { levelsOf } from "../stats/levels.js";
import type { Split } from "./splitter.js";

/** Of the groups with rows on both sides of a cut, one in so many is tested. */
const TESTED_ONE_IN = 3;

/** For each share of the rows, the last rank before the nearest cut between two times. */
function cutsAt(ranks: Int32Array, count: number, shares: readonly number[]): number[] {
  const upTo = new Float64Array(count + 1);
  for (const rank of ranks) upTo[rank]++;
  for (let rank = 1; rank <= count; rank++) upTo[rank] += upTo[rank - 1];
  const cuts = shares.map((share) => {
    const miss = (rank: number): number => Math.abs(upTo[rank] - share * ranks.length);
    return range(1, count).reduce((best, rank) => (miss(rank) < miss(best) ? rank : best));
  });
  return [...new Set(cuts)];
}

/** A group that spans the cut gives either its earlier rows or its later rows, never both. */
function separateGroups({ train, test }: Split, groups: Int32Array): Split {
  const earlier = new Set(train.map((row) => groups[row]));
  const spanning = [...new Set(test.map((row) => groups[row]))].filter((id) => earlier.has(id));
  const tested = new Set(spanning.filter((_, at) => at % TESTED_ONE_IN === 0));
  return {
    train: train.filter((row) => !tested.has(groups[row])),
    test: test.filter((row) => tested.has(groups[row]) || !earlier.has(groups[row])),
  };
}

/**
 * A split for each share: it trains on about that share of the rows, the earliest, and tests on
 * those up to the next cut. Rows with no time count as the earliest. Few times give fewer splits.
 */
export function laterRowSplits(
  times: Float64Array,
  shares: readonly number[],
  groups?: Int32Array,
): Split[] {
  const { ranks, count } = levelsOf(times);
  if (count < 2) return [];
  const rows = range(0, times.length);
  return cutsAt(ranks, count, shares)
    .map((cut, at, cuts) => {
      const end = cuts[at + 1] ?? count;
      const train = rows.filter((row) => ranks[row] <= cut);
      const test = rows.filter((row) => ranks[row] > cut && ranks[row] <= end);
      return groups ? separateGroups({ train, test }, groups) : { train, test };
    })
    .filter(({ train }) => train.length > 0);
}
