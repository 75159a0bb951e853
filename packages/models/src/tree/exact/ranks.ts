import { columnRanks, type MatrixData } from "@sepal/linalg";
import type { Features } from "../../data/features.js";
import { reserveBytes } from "../../data/slab.js";
import type { Processor, Routine } from "../../runtime/job.js";
import { fanOut, within } from "../../runtime/routine.js";

/** From this size on, columns are worth sharing out among threads, in this many ranges. */
const SHARED_CELLS = 100_000;
const RANGES = 8;

type ColumnRange = readonly [start: number, end: number];

/** Boosting, and a search on one fold, fit many trees to the same features. */
const cache = new WeakMap<Features, Int32Array>();

function* rankColumns(X: MatrixData, [start, end]: ColumnRange): Routine<Int32Array> {
  const cells = X.rows * (end - start);
  const { buffer, offset } = reserveBytes(4 * cells);
  const ranks = new Int32Array(buffer, offset, cells);
  let at = 0;
  for (const column of columnRanks(X, start, end)) {
    ranks.set(column, at);
    at += X.rows;
    if (cells >= SHARED_CELLS) yield;
  }
  return ranks;
}

export const rankProcessor: Processor<MatrixData, ColumnRange, Int32Array> = {
  name: "rank",
  open: (X) => ({ run: (range) => rankColumns(X, range) }),
};

/**
 * Each value's place among its column's distinct values, from 1, with 0 for a missing one. Column after
 * column. `usesPool` is for callers that need the workers next, since starting them takes longer.
 */
export function* ranksOf(features: Features, usesPool = false): Routine<Int32Array> {
  let ranks = cache.get(features);
  if (ranks) return ranks;
  const { rows, cols, data } = features;
  if (usesPool && data.length >= SHARED_CELLS) {
    const count = Math.min(cols, RANGES);
    const edge = (range: number): number => Math.floor((range * cols) / count);
    const ranges = Array.from(
      { length: count },
      (_, range): ColumnRange => [edge(range), edge(range + 1)],
    );
    const parts = yield* within(0, 0, fanOut(rankProcessor, { rows, cols, data }, ranges));
    ranks = new Int32Array(data.length);
    for (const [range, part] of parts.entries()) ranks.set(part, edge(range) * rows);
  } else {
    ranks = yield* rankColumns(features, [0, cols]);
  }
  cache.set(features, ranks);
  return ranks;
}
