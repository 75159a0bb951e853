// The table itself: its counts and missing values, and a picture of two of its columns.
import type { ColumnSummary, Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import type { ReportInput } from "../input/input.js";
import type { ColumnUse, DataSummary, FeatureRanking, Point, Scatter } from "../report.js";
import { auditOf } from "./audit.js";
import { labelledRows } from "./samples.js";

/** For each group of rows. More would be a blot, and a large file. */
const MAX_POINTS = 600;
const CONSIDERED = 12;
const FEW_VALUES = 10;

function columnsOf({ table, rows, labels, leftOut, about }: ReportInput): ColumnUse[] {
  const others = table.columns.filter(({ name }) => name !== about.target);
  return others.map(({ name, kind, values }) => {
    const lacking = rows.filter((row) => Number.isNaN(values[row]));
    const positiveGaps = lacking.filter((row) => labels[row] === about.positive).length;
    return { name, kind, gaps: lacking.length, positiveGaps, leftOut: leftOut.get(name) ?? null };
  });
}

/** A sample of the points that keeps the four outermost, as those are what the picture is for. */
function thin(points: readonly Point[], seed: number): readonly Point[] {
  if (points.length <= MAX_POINTS) return points;
  const outermost = (["x", "y"] as const).flatMap((axis) => [
    points.reduce((a, b) => (b[axis] < a[axis] ? b : a)),
    points.reduce((a, b) => (b[axis] > a[axis] ? b : a)),
  ]);
  return [
    ...new Set([...outermost, ...new Random(seed).shuffle([...points]).slice(0, MAX_POINTS)]),
  ];
}

/** The columns of numbers that tell the classes apart best. One with few values plots as stripes. */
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
  if (y === undefined) return null;
  const [xs, ys] = table.select(x, y).columns.map(({ values }) => values);
  const kept = new Set(input.rows);
  const groups: Record<Point["group"], Point[]> = {
    negative: [],
    unlabelled: [],
    positive: [],
    removed: [],
  };
  labels.forEach((label, row) => {
    if (!Number.isFinite(xs[row] + ys[row])) return;
    const known = label === about.positive ? "positive" : "negative";
    const group = kept.has(row) ? (label === null ? "unlabelled" : known) : "removed";
    groups[group].push({ x: xs[row], y: ys[row], group });
  });
  const all = Object.values(groups);
  const rows = all.flat().length;
  return rows === 0 ? null : { x, y, rows, points: all.flatMap((points) => thin(points, seed)) };
}

export function describeData(
  input: ReportInput,
  ranking: FeatureRanking,
  seed: number,
): DataSummary {
  const { table, rows, labels, names, about, notes } = input;
  const labelled = labelledRows(input);
  const positives = labelled.filter((row) => labels[row] === about.positive).length;
  const kept = new Set(rows);
  return {
    rows: table.rowCount,
    kept: rows.length,
    positives,
    negatives: labelled.length - positives,
    unlabelled: rows.length - labelled.length,
    removed: names.filter((_, row) => !kept.has(row)),
    columns: columnsOf(input),
    audit: auditOf(input),
    scatter: scatterOf(input, ranking, seed),
    notes,
  };
}
