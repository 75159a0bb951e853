// Contributions for a model that has none of its own. A reference row turns into the real one column
// by column, and each change in the outputs goes to the columns that made it, so they add up exactly.
// It is done in both orders, for half each.
import { Matrix } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import { emptyShares, type Link, type Shares } from "./attribution.js";

/** A cell of each column, with text as its spelling. Null is a missing value. */
export type ReferenceRow = readonly (number | string | null)[];

/** The most predictions for one row and order, which keeps the time linear in the columns. */
const MOST_STOPS = 128;
/** With more columns than that, this many stops are evenly spaced, and the rest go where most changes. */
const EVEN_STOPS = 32;
/** A smaller share of an output is rounding error. */
const NEGLIGIBLE = 1e-12;
/** A few rows' stops are predicted together, up to this many cells, since each call has its own cost. */
const CELLS_AT_ONCE = 2 ** 17;

/** The outputs once some columns have moved, and how much they change from there to the next stop. */
interface Stop {
  readonly moved: number;
  readonly outputs: Float64Array;
  change?: number;
}

/** One row's way: the columns in which it differs, in the order that they move, and its stops so far. */
interface Way {
  readonly row: number;
  readonly order: number[];
  readonly stops: Stop[];
}

/** Where a new stop goes among the others, and how many columns have moved there. */
type Next = [place: number, moved: number];

/** Rounded, so that the last digits of a prediction do not decide where to stop. */
function changeBetween(from: Stop, to: Stop): number {
  const change = to.outputs.reduce((sum, output, at) => {
    const step = Math.abs(output - from.outputs[at]);
    return step > NEGLIGIBLE * Math.abs(output) ? sum + step : sum;
  }, 0);
  return Math.fround(change);
}

/** The next stops. Up to `most` evenly spaced ones come at once, but any other depends on those before it. */
function nextStops({ order: { length }, stops }: Way, most: number): Next[] {
  const even = length > MOST_STOPS ? EVEN_STOPS : length;
  let found: Next[] = [];
  for (let place = stops.length; place <= even && found.length < most; place++)
    found.push([place, Math.round((place * length) / even)]);
  if (found.length > 0 || stops.length > MOST_STOPS) return found;
  for (let place = 1, largest = 0; place < stops.length; place++) {
    const [from, to] = [stops[place - 1], stops[place]];
    if (to.moved - from.moved < 2) continue;
    from.change ??= changeBetween(from, to);
    if (from.change <= largest) continue;
    largest = from.change;
    found = [[place, (from.moved + to.moved) >> 1]];
  }
  return found;
}

/** Adds all their stops to some ways, which are predicted together, `most` stops of each at a time. */
function travel(
  base: ArrayLike<number>,
  { cols, data }: Matrix,
  ways: readonly Way[],
  link: Link,
  most: number,
): void {
  for (;;) {
    const asked = ways.flatMap((way) => nextStops(way, most).map((next) => ({ way, next })));
    if (asked.length === 0) return;
    const inputs = new Matrix(asked.length, cols);
    asked.forEach(({ way: { order, row }, next: [, moved] }, at) => {
      inputs.data.set(base, at * cols);
      for (let step = 0; step < moved; step++)
        inputs.data[at * cols + order[step]] = data[row * cols + order[step]];
    });
    const { cols: width, data: outputs } = link(inputs);
    asked.forEach(({ way: { stops }, next: [place, moved] }, at) => {
      stops[place - 1].change = undefined;
      stops.splice(place, 0, { moved, outputs: outputs.subarray(at * width, (at + 1) * width) });
    });
  }
}

/**
 * What each column changes on the way from a base row to each row. Those between two stops share alike.
 * `link` gets `atOnce` rows at most, or else one for each of `ends`.
 */
export function againstBase(base: ArrayLike<number>, ends: Matrix, link: Link, atOnce = 1): Shares {
  const { rows, cols } = ends;
  const shares = emptyShares(base, link, rows, cols);
  const [forwards, backwards] = [false, true].map((isReversed) =>
    Array.from({ length: rows }, (_, row): Way => {
      const order: number[] = [];
      for (let col = 0; col < cols; col++)
        if (!Object.is(ends.data[row * cols + col], base[col])) order.push(col);
      const start = { moved: 0, outputs: shares.base as Float64Array };
      return { row, order: isReversed ? order.reverse() : order, stops: [start] };
    }),
  );
  const both = [...forwards, ...backwards];
  for (const ways of both.length <= atOnce ? [both] : [forwards, backwards]) {
    travel(base, ends, ways, link, Math.max(1, Math.floor(atOnce / ways.length)));
    for (const { row, order, stops } of ways) {
      for (let place = 1; place < stops.length; place++) {
        const [from, to] = [stops[place - 1], stops[place]];
        shares.values.forEach(({ data }, output) => {
          const share = (to.outputs[output] - from.outputs[output]) / (to.moved - from.moved) / 2;
          for (let step = from.moved; step < to.moved; step++)
            data[row * cols + order[step]] += share;
        });
      }
      // A long table's stops would otherwise last through the other order too.
      stops.length = 0;
    }
  }
  return shares;
}

/** `againstBase` for a table that may hold text. A column that is not `used` never moves. */
export function againstReference(
  reference: ReferenceRow,
  used: readonly boolean[],
  features: Features,
  predict: (rows: Features) => Matrix,
): Shares {
  const { rows, cols, data } = features;
  const columns = features.columns.map((column, col) => {
    const text = reference[col];
    const isNew = typeof text === "string" && !column.categories?.includes(text);
    return isNew ? { ...column, categories: [...(column.categories ?? []), text] } : column;
  });
  const base = reference.map((cell, col) =>
    typeof cell === "string"
      ? (columns[col].categories as string[]).indexOf(cell)
      : (cell ?? Number.NaN),
  );
  const ends = data.map((value, cell) => (used[cell % cols] ? value : base[cell % cols]));
  const mayHaveMissing = features.mayHaveMissing || reference.includes(null);
  const link: Link = ({ rows, data }) =>
    predict({ ...features, rows, data, columns, mayHaveMissing, rowIds: undefined });
  return againstBase(base, new Matrix(rows, cols, ends), link, CELLS_AT_ONCE / cols);
}
