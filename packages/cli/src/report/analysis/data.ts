// The table itself: its counts and missing values, and a picture of two of its columns.
import type { ColumnSummary, Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import type { Context, ReportInput } from "../input/input.js";
import type { ColumnUse, FeatureRanking, Point, Scatter, TableSummary } from "../report.js";
import { auditOf } from "./audit.js";
import { labelledRows } from "./samples.js";
import { groupBy } from "./summaries.js";

/** More would be a blot, and a large file. */
const MAX_POINTS = 600;
const MOST_NAMES = 200;
const CONSIDERED = 12;
const FEW_VALUES = 10;

function columnsOf({ input, model, folds }: Context): ColumnUse[] {
  const { table, rows, labels, leftOut, about } = input;
  const used = new Set(
    [model, ...folds.map((fold) => fold.model)].flatMap(({ usedColumns }) => usedColumns),
  );
  const whyUnused = (name: string): string | null =>
    leftOut.get(name) ?? (used.has(name) ? null : "the model found no use for it");
  const others = table.columns.filter(({ name }) => name !== about.target);
  return others.map(({ name, kind, values }) => {
    const lacking = rows.filter((row) => Number.isNaN(values[row]));
    const positiveGaps = lacking.filter(
      (row) => about.positive !== null && labels[row] === about.positive,
    ).length;
    return { name, kind, gaps: lacking.length, positiveGaps, leftOut: whyUnused(name) };
  });
}

/**
 * A sample in random order, so that no class covers another or looks commoner than it is. It keeps
 * the four outermost points, as those are what the picture is for.
 */
function thin(points: Point[], seed: number): Point[] {
  const outermost = (["x", "y"] as const).flatMap((axis) => [
    points.reduce((a, b) => (b[axis] < a[axis] ? b : a)),
    points.reduce((a, b) => (b[axis] > a[axis] ? b : a)),
  ]);
  return [...new Set([...new Random(seed).shuffle(points).slice(0, MAX_POINTS), ...outermost])];
}

/** The columns of numbers that matter most. One with few values plots as stripes. */
function bestToPlot(table: Table, { features }: FeatureRanking): string[] {
  const summaries = table
    .select(...features.slice(0, CONSIDERED).map(({ name }) => name))
    .describe();
  const isStriped = ({ distinct }: ColumnSummary): number => Number(distinct <= FEW_VALUES);
  return summaries
    .filter(({ kind }) => kind === "number")
    .sort((a, b) => isStriped(a) - isStriped(b))
    .map(({ name }) => name);
}

function scatterOf(input: ReportInput, ranking: FeatureRanking, seed: number): Scatter | null {
  const { table, labels, about } = input;
  const [x, y] = input.scatter ?? bestToPlot(table, ranking);
  if (y === undefined || about.positive === null) return null;
  const [xs, ys] = table.select(x, y).columns.map(({ values }) => values);
  const points = labels.flatMap((label, row): Point[] => {
    if (!Number.isFinite(xs[row] + ys[row])) return [];
    const known = label === about.positive ? "positive" : "negative";
    const group = label === null ? "unlabelled" : known;
    return [{ x: xs[row], y: ys[row], group: input.removed.has(row) ? "removed" : group }];
  });
  return points.length === 0 ? null : { x, y, rows: points.length, points: thin(points, seed) };
}

function leftOutRows({ input, unscored }: Context): TableSummary["leftOutRows"] {
  const { removed, rows, labels, names, about } = input;
  const unlabelled = `no ${about.target} to check against, but still in the list`;
  const reasons = [
    ...removed,
    ...rows.filter((row) => labels[row] === null).map((row) => [row, unlabelled] as const),
    ...(unscored?.rows.map((row) => [row, unscored.reason] as const) ?? []),
  ];
  return [...groupBy(reasons, ([, reason]) => reason)].map(([reason, own]) => ({
    reason,
    rows: own.length,
    names: own.slice(0, MOST_NAMES).map(([row]) => names[row]),
  }));
}

export function describeData(context: Context, ranking: FeatureRanking): TableSummary {
  const { input, seed } = context;
  const { table, rows, removed, labels, names, about, notes } = input;
  const labelled = labelledRows(input);
  const positives = labelled.filter((row) => labels[row] === about.positive).length;
  return {
    rows: table.rowCount,
    kept: rows.length,
    positives,
    negatives: labelled.length - positives,
    unlabelled: rows.length - labelled.length,
    removed: names.filter((_, row) => removed.has(row)),
    leftOutRows: leftOutRows(context),
    columns: columnsOf(context),
    audit: auditOf(input),
    scatter: scatterOf(input, ranking, seed),
    notes,
  };
}
