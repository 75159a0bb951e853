import type { Table } from "@sepal/datasets";
import type { Executor, Input, Label } from "@sepal/models";
import type { MetricName, Metrics } from "../study/metrics.js";
import type { Protocol, Study } from "../study/study.js";

export type Progress = (fraction: number) => void;

/** What every step of the analysis works from. */
export interface Context {
  readonly study: Study;
  readonly protocol: Protocol;
  readonly seed: number;
  /** What to choose by, among `metrics`. */
  readonly metric: MetricName;
  readonly metrics: Metrics;
  readonly pool?: Executor;
}

export interface Examples {
  readonly X: Input;
  readonly y: Label[];
}

/** Some labelled rows of the table, ready to learn from. */
export interface Sample extends Examples {
  readonly X: Table;
  readonly rows: readonly number[];
}

export function sampleOf(
  { table, labels, features }: Study,
  rows: readonly number[],
  columns = table.select(...features),
): Sample {
  return { rows, X: columns.take(rows), y: rows.map((row) => labels[row] as Label) };
}

export function labelledRows({ rows, labels }: Study): number[] {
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
