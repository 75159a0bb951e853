import type { Table } from "../table/table.js";
import type { ReadOptions } from "./read-options.js";
import type { Bytes } from "./source.js";

/**
 * Reads CSV or other delimited text, xlsx, Parquet, Arrow, JSON, JSON Lines, ARFF or a pickled
 * dictionary of records, gzipped or not. What had to be inferred is in the table's `warnings`.
 */
export async function readTable(input: Bytes, options: ReadOptions = {}): Promise<Table> {
  const [{ readSource }, { sourceOf }] = await Promise.all([
    import("./read-source.js"),
    import("./source.js"),
  ]);
  return readSource(sourceOf(input), options);
}
