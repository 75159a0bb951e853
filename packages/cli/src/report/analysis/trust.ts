// Whether the model's scores mean what they say, and where it does worse.
import type { Label } from "@sepal/models";
import type { Band, Trust, WeakGroup } from "../figures.js";
import type { Context, Predictions } from "../input/input.js";
import { asNumber, errorOf } from "../tasks/as-number.js";
import { binsOf } from "./bins.js";
import { byImportance } from "./reliance.js";
import { atMost, labelledRows } from "./samples.js";
import { meanOf } from "./summaries.js";

/** Finer at the low end, where most rows of a rare class are. */
const CHANCE_CUTS = [0.05, 0.2, 0.4, 0.6, 0.8];
const LEAST_BAND_ROWS = 10;
const STANDARD_ERRORS = 3;
/** A band that is off by less than this share of the labels' spread is near enough. */
const TRIFLE = 0.1;
const WEAK = { columns: 40, rows: 50_000, leastRows: 20, ratio: 1.25, shown: 5, falseAlarms: 0.05 };

function spreadOf(values: readonly number[]): number {
  const mean = meanOf(values, (value) => value);
  return Math.sqrt(meanOf(values, (value) => (value - mean) ** 2));
}

/** Rows of one group are not each a new piece of evidence. */
function countUnits({ input: { groups } }: Context, rows: readonly number[]): number {
  return groups ? new Set(rows.map((row) => groups[row])).size : rows.length;
}

/** Places in `scores`, in rising bands. One that would be too small joins its neighbour. */
function bandsOf({ input }: Context, scores: readonly number[]): number[][] {
  if (input.about.positive === null) {
    const column = { name: "", kind: "number", values: Float64Array.from(scores) } as const;
    return binsOf(column, scores).map(({ places }) => places);
  }
  const bands: number[][] = [[]];
  let passed = 0;
  for (const at of [...scores.keys()].sort((a, b) => scores[a] - scores[b])) {
    const cuts = CHANCE_CUTS.filter((cut) => cut <= scores[at]).length;
    if (cuts > passed && bands[0].length >= LEAST_BAND_ROWS) bands.unshift([]);
    passed = cuts;
    bands[0].push(at);
  }
  if (bands.length > 1 && bands[0].length < LEAST_BAND_ROWS)
    bands.splice(0, 2, [...bands[1], ...bands[0]]);
  return bands.reverse();
}

function calibrationOf(context: Context, { rows, scores }: Predictions): Band[] {
  const { about, labels } = context.input;
  const truths = rows.map((row) => asNumber(about, labels[row] as Label));
  const trifle = TRIFLE * spreadOf(truths);
  return bandsOf(context, scores).map((places) => {
    const [predicted, actual] = [scores, truths].map((values) =>
      meanOf(places, (at) => values[at]),
    );
    // The model's own variance, for a band whose rows all fell the same way.
    const own = about.positive === null ? 0 : Math.sqrt(predicted * (1 - predicted));
    const spread = Math.max(own, spreadOf(places.map((at) => truths[at] - scores[at])));
    const error =
      spread /
      Math.sqrt(
        countUnits(
          context,
          places.map((at) => rows[at]),
        ),
      );
    return {
      low: scores[places[0]],
      high: scores[places[places.length - 1]],
      rows: places.length,
      predicted,
      actual,
      isOff: Math.abs(actual - predicted) > Math.max(trifle, STANDARD_ERRORS * error),
    };
  });
}

/** Each tested row once, with its mean error. */
function errorsByRow({
  input: { about, labels },
  tested,
}: Context): [row: number, error: number][] {
  const [sums, times] = [0, 1].map(() => new Float64Array(labels.length));
  for (const [at, row] of tested.rows.entries()) {
    sums[row] += errorOf(about, labels[row] as Label, tested.predicted[at]);
    times[row]++;
  }
  return [...new Set(tested.rows)].map((row) => [row, sums[row] / times[row]]);
}

/** Each column's worst values, where they are worse than chance would make any of those tried. */
function weakGroupsOf(context: Context): WeakGroup[] {
  const sample = atMost(errorsByRow(context), WEAK.rows, context.seed);
  const [rows, errors] = [0, 1].map((part) => sample.map((pair) => pair[part]));
  const total = errors.reduce((sum, error) => sum + error, 0);
  const overall = spreadOf(errors);
  const names = byImportance(context)
    .slice(0, WEAK.columns)
    .map(({ name }) => name);
  const tried = context.input.table.select(...names).columns.flatMap((column) =>
    binsOf(
      column,
      rows.map((row) => column.values[row]),
    )
      .filter(({ places: { length } }) => Math.min(length, rows.length - length) >= WEAK.leastRows)
      .map(({ name, places }) => {
        const own = places.map((at) => errors[at]);
        const error = meanOf(own, (value) => value);
        const errorElsewhere = (total - error * own.length) / (rows.length - own.length);
        const units = countUnits(
          context,
          places.map((at) => rows[at]),
        );
        const spread =
          Math.max(overall, spreadOf(own)) / Math.sqrt(units * (1 - own.length / rows.length));
        const group = { column: column.name, value: name, rows: own.length, error, errorElsewhere };
        return { group, surprise: (error - errorElsewhere) / spread };
      }),
  );
  // A normal tail is below exp(-z² / 2).
  const enough = Math.sqrt(2 * Math.log(tried.length / WEAK.falseAlarms));
  const weak = tried
    .filter(
      ({ group, surprise }) => surprise > enough && group.error > WEAK.ratio * group.errorElsewhere,
    )
    .map(({ group }) => group)
    .sort((a, b) => b.error - a.error);
  return weak
    .filter((group) => weak.find(({ column }) => column === group.column) === group)
    .slice(0, WEAK.shown);
}

export function trustOf(context: Context, scored: Predictions): Trust {
  const { input } = context;
  return {
    average: meanOf(labelledRows(input), (row) =>
      asNumber(input.about, input.labels[row] as Label),
    ),
    calibration: calibrationOf(context, scored),
    weakGroups: weakGroupsOf(context),
  };
}
