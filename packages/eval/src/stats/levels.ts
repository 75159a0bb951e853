import { denseRanks } from "@sepal/linalg";

/** Numbers as places among their distinct values. */
export interface Levels {
  /** For each number its place, from 1 for the lowest. NaN has 0. */
  readonly ranks: Int32Array;
  /** The highest rank. */
  readonly count: number;
}

export function levelsOf(data: Float64Array): Levels {
  const ranks = denseRanks(data);
  let count = 0;
  for (let row = 0; row < ranks.length; row++) if (ranks[row] > count) count = ranks[row];
  return { ranks, count };
}

/** The number that has each rank. Index 0 is unused. */
export function valuesByRank(data: Float64Array, { ranks, count }: Levels): Float64Array {
  const values = new Float64Array(count + 1);
  for (let row = 0; row < ranks.length; row++) values[ranks[row]] = data[row];
  return values;
}
