import type { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { Progress, ReportInput } from "../input/input.js";

/** Some labelled rows of the table, ready to learn from. */
export interface Sample {
  readonly X: Table;
  readonly y: Label[];
  readonly groups?: Int32Array;
}

export function sampleOf(
  { table, labels, features, groups }: ReportInput,
  rows: readonly number[],
  columns = table.select(...features),
): Sample {
  return {
    X: columns.take(rows),
    y: rows.map((row) => labels[row] as Label),
    groups: groups && Int32Array.from(rows, (row) => groups[row]),
  };
}

/** All the items, or `most` of them at random. */
export function atMost<Item>(items: readonly Item[], most: number, seed: number): readonly Item[] {
  return items.length <= most ? items : new Random(seed).shuffle([...items]).slice(0, most);
}

export function meanOf<Item>(items: readonly Item[], measure: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0) / items.length;
}

/** The value with about this share of some sorted values below it. */
export function quantileOf(sorted: ArrayLike<number>, share: number): number {
  return sorted[Math.round(share * (sorted.length - 1))];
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
