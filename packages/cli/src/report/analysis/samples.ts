import type { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import type { Label } from "@sepal/models";
import type { ReportInput } from "../input/input.js";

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

export function labelledRows({ rows, labels }: ReportInput): number[] {
  return rows.filter((row) => labels[row] !== null);
}
