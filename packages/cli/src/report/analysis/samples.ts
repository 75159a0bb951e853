import type { Label } from "@sepal/models";
import type { Progress, ReportInput, Sample } from "../input/input.js";

export function sampleOf(
  { table, labels, features, problem }: ReportInput,
  rows: readonly number[],
  columns = table.select(...features),
): Sample {
  const places = new Map(problem?.groups && problem.rows.map((row, at) => [row, at]));
  const groupOf = (row: number): number => problem?.groups?.[places.get(row) as number] as number;
  const [times] = problem?.time ? table.select(problem.time.column).take(rows).columns : [];
  return {
    task: "classification",
    rows,
    X: columns.take(rows),
    y: rows.map((row) => labels[row] as Label),
    groups: problem?.groups && Int32Array.from(rows, groupOf),
    time: times && { column: times.name, values: times.values },
  };
}

export function labelledRows({ rows, labels }: ReportInput): number[] {
  return rows.filter((row) => labels[row] !== null);
}

/** Runs a step on each item in turn, and reports their progress as one. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  onProgress: Progress,
  step: (item: Item, onProgress: Progress) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [at, item] of items.entries()) {
    results.push(await step(item, (fraction) => onProgress((at + fraction) / items.length)));
  }
  return results;
}
