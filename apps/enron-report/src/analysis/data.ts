// The table itself: its counts and gaps, and a picture of two of its columns.
import type { ColumnSummary, Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import type { ColumnGaps, DataSummary, FeatureRanking, Point, Scatter } from "../report.js";
import type { Study } from "../study/study.js";
import { auditOf } from "./audit.js";
import { labelledRows } from "./context.js";

/** For each group of rows. More would be a blot, and a large file. */
const MAX_POINTS = 600;
const CONSIDERED = 12;
const FEW_VALUES = 10;

function gapsOf({ table, rows, labels, leftOut, about }: Study): ColumnGaps[] {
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

function scatterOf(study: Study, ranking: FeatureRanking, seed: number): Scatter | null {
  const { table, labels, about } = study;
  const [x, y] = study.scatter ?? bestToPlot(table, ranking);
  if (y === undefined) return null;
  const [xs, ys] = table.select(x, y).columns.map(({ values }) => values);
  const kept = new Set(study.rows);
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

export function describeData(study: Study, ranking: FeatureRanking, seed: number): DataSummary {
  const { table, rows, labels, names, about, notes } = study;
  const labelled = labelledRows(study);
  const positives = labelled.filter((row) => labels[row] === about.positive).length;
  const kept = new Set(rows);
  return {
    rows: table.rowCount,
    kept: rows.length,
    positives,
    negatives: labelled.length - positives,
    unlabelled: rows.length - labelled.length,
    removed: names.filter((_, row) => !kept.has(row)),
    columns: gapsOf(study),
    audit: auditOf(study),
    scatter: scatterOf(study, ranking, seed),
    notes,
  };
}
