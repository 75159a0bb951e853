import type { Cells, RawColumn, RawTable } from "../../cells/read-columns.js";

/** How pandas describes an index that counts in steps, of which it stores no values. */
interface RangeIndex {
  readonly name: unknown;
  readonly start: number;
  readonly step: number;
}

/**
 * Puts the index of a pandas table first, where its CSV has it. Parquet and Arrow store it last,
 * and describe it in `metadata`.
 */
export function withPandasIndex(table: RawTable, metadata: string | undefined): RawTable {
  const { columns, rowCount } = table;
  const described: (string | RangeIndex)[] = JSON.parse(metadata ?? "{}").index_columns ?? [];
  const index = described.flatMap((level): RawColumn[] => {
    if (typeof level === "string") return columns.filter(({ name }) => name === level);
    const { name, start, step } = level;
    if (typeof name !== "string" || columns.some((column) => column.name === name)) return [];
    const cells = (): Cells => ({
      kind: "number",
      values: new Float64Array(rowCount).map((_, i) => start + i * step),
    });
    return [{ name, cells }];
  });
  return { rowCount, columns: [...new Set([...index, ...columns])] };
}
