import type { Cells, RawColumn, RawTable } from "../../cells/read-columns.js";
import { withFragileQuoted } from "../json/parse-json.js";

/** How pandas describes an index that counts in steps, of which it stores no values. */
interface RangeIndex {
  readonly name: unknown;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

/**
 * Puts the index of a pandas table first, where its CSV has it. Parquet and Arrow store it last,
 * and describe it in `metadata`.
 */
export function withPandasIndex(table: RawTable, metadata = "{}"): RawTable {
  const { columns, rowCount } = table;
  const described: (string | RangeIndex)[] =
    JSON.parse(withFragileQuoted(metadata)).index_columns ?? [];
  const index = described.flatMap((level): RawColumn[] => {
    if (typeof level === "string") return columns.filter(({ name }) => name === level);
    const { name, start, stop, step } = level;
    // A table that was filtered or joined outside pandas keeps a description that no longer fits it.
    if (Math.max(0, Math.ceil((stop - start) / step)) !== rowCount) return [];
    if (typeof name !== "string" || columns.some((column) => column.name === name)) return [];
    const cells = (): Cells => ({
      kind: "number",
      values: new Float64Array(rowCount).map((_, i) => start + i * step),
    });
    return [{ name, cells }];
  });
  return { rowCount, columns: [...new Set([...index, ...columns])] };
}
