import { type Column, type ColumnKind, cellOf, compareText } from "@sepal/linalg";
import type { Value } from "./row.js";

/** A statistic is `null` where the column's kind lacks it, or there are too few values. */
export interface ColumnSummary {
  readonly name: string;
  readonly kind: ColumnKind;
  /** Cells that hold a value. */
  readonly count: number;
  readonly missing: number;
  readonly distinct: number;
  /** The commonest value, and the least of them in a tie. */
  readonly mode: Value;
  /** Of numbers and dates. */
  readonly min: number | Date | null;
  readonly median: number | Date | null;
  readonly max: number | Date | null;
  /** Of numbers. */
  readonly mean: number | null;
  /** The sample standard deviation, of numbers. */
  readonly deviation: number | null;
}

export function summarise(column: Column): ColumnSummary {
  const { name, kind, values } = column;
  // A typed array sorts NaN last.
  const all = values.toSorted();
  const count = all.findLastIndex((value) => !Number.isNaN(value)) + 1;
  const sorted = all.subarray(0, count);
  const isOrdered = count > 0 && (kind === "number" || kind === "date");
  const ordered = (value: number): number | Date | null =>
    isOrdered ? (cellOf(column, value) as number | Date | null) : null;
  const mean = sorted.reduce((sum, value) => sum + value, 0) / count;
  const squares = sorted.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return {
    name,
    kind,
    count,
    missing: values.length - count,
    ...countRuns(column, sorted),
    min: ordered(sorted[0]),
    median: ordered((sorted[(count - 1) >> 1] + sorted[count >> 1]) / 2),
    max: ordered(sorted[count - 1]),
    mean: kind === "number" && count > 0 ? mean : null,
    deviation: kind === "number" && count > 1 ? Math.sqrt(squares / (count - 1)) : null,
  };
}

function countRuns(column: Column, sorted: Float64Array): { distinct: number; mode: Value } {
  const { categories } = column;
  let distinct = 0;
  let mode = Number.NaN;
  let longest = 0;
  for (let start = 0, end = 0; start < sorted.length; start = end, distinct++) {
    const value = sorted[start];
    while (sorted[end] === value) end++;
    const length = end - start;
    const winsTie =
      length === longest && categories && compareText(categories[value], categories[mode]) < 0;
    if (length > longest || winsTie) [mode, longest] = [value, length];
  }
  return { distinct, mode: cellOf(column, mode) };
}
