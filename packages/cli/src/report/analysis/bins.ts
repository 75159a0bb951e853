// A column's values, in a few groups that a reader can name.
import { type Column, cellOf } from "@sepal/linalg";
import { range } from "@sepal/models/internal";
import { cellText } from "../format.js";
import { spell } from "../input/naming.js";
import { groupBy, quantileOf } from "./summaries.js";

export interface Bin {
  /** Null for missing values. */
  readonly name: string | null;
  /** Values that stand for it, as the column stores them. */
  readonly samples: number[];
  /** Places in the values that were binned. */
  readonly places: number[];
}

const MOST_RANGES = 6;
const MOST_CATEGORIES = 8;
/** The middles of a range's thirds. One value would miss an effect at its edge. */
const SAMPLED_AT = [1 / 6, 1 / 2, 5 / 6];
const ROWS_IN_A_RANGE = 25;
/** Fewer rows say little, and may be one person's. */
const LEAST_ROWS = 5;

/** A stored value as plain data. */
export function plainCell(column: Column, value: number): number | string | boolean | null {
  const cell = cellOf(column, value);
  return cell instanceof Date ? spell(cell) : cell;
}

/** Runs of about equal size, which never divide equal values. */
function rangesOf(values: ArrayLike<number>, sorted: number[]): number[][] {
  const count = Math.max(2, Math.min(MOST_RANGES, Math.floor(sorted.length / ROWS_IN_A_RANGE)));
  const ranges: number[][] = [];
  for (let start = 0; start < sorted.length; ) {
    let end = start + Math.ceil((sorted.length - start) / Math.max(1, count - ranges.length));
    while (end < sorted.length && values[sorted[end]] === values[sorted[end - 1]]) end++;
    if (sorted.length - end < LEAST_ROWS) end = sorted.length;
    ranges.push(sorted.slice(start, end));
    start = end;
  }
  return ranges;
}

/** Ranges of numbers or dates in rising order, or the commonest categories. Rare ones are left out. */
export function binsOf(column: Column, values: ArrayLike<number>): Bin[] {
  const byValue = groupBy(range(0, values.length), (at) => values[at]);
  const missing = byValue.get(Number.NaN) ?? [];
  byValue.delete(Number.NaN);
  let runs = [...byValue.values()];
  if (column.kind === "string") {
    runs = runs.sort((a, b) => b.length - a.length).slice(0, MOST_CATEGORIES);
  } else {
    runs.sort(([a], [b]) => values[a] - values[b]);
    if (runs.length > MOST_RANGES) runs = rangesOf(values, runs.flat());
  }
  const bins = runs.map((places): Bin => {
    const at = (share: number): number => values[quantileOf(places, share)];
    const ends = [0, 1].map((share) => cellText(plainCell(column, at(share))));
    return { name: [...new Set(ends)].join(" to "), samples: SAMPLED_AT.map(at), places };
  });
  return [...bins, { name: null, samples: [Number.NaN], places: missing }].filter(
    ({ places }) => places.length >= LEAST_ROWS,
  );
}
