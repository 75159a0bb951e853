import { checkLimit } from "@sepal/linalg";
import { type ColumnData, parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Table } from "../../table/table.js";
import { type RawTable, readColumns } from "../cells/read-columns.js";
import type { ReadOptions } from "../read-options.js";
import { bytesOf, decoding, type Source } from "../source.js";
import { withPandasIndex } from "./pandas-index.js";

export async function readParquet(source: Source, options: ReadOptions): Promise<Table> {
  const { buffer } = await bytesOf(source);
  const table = await decoding("Parquet", () => describe(buffer));
  return readColumns(table, { options, place: "row", warnings: [] });
}

function describe(file: ArrayBuffer): RawTable {
  const metadata = parquetMetadata(file);
  const rowCount = Number(metadata.num_rows);
  const unpacked = metadata.row_groups.reduce((sum, group) => sum + group.total_byte_size, 0n);
  checkLimit("unpackedBytes", Number(unpacked), "The file");

  const cellsOf = async (name: string): Promise<ArrayLike<unknown>> => {
    const chunks: ColumnData[] = [];
    const onChunk = (chunk: ColumnData): void => void chunks.push(chunk);
    await parquetRead({ file, metadata, compressors, columns: [name], onChunk });
    if (chunks.length === 1) return chunks[0].columnData;
    const cells = new Array<unknown>(
      chunks.reduce((sum, chunk) => sum + chunk.columnData.length, 0),
    );
    for (const { columnData, rowStart } of chunks) {
      for (let i = 0; i < columnData.length; i++) cells[rowStart + i] = columnData[i];
    }
    return cells;
  };
  const columns = parquetSchema(metadata).children.map(({ element: { name } }) => ({
    name,
    cells: () => decoding("Parquet", () => cellsOf(name)),
  }));
  const pandas = metadata.key_value_metadata?.find(({ key }) => key === "pandas");
  return withPandasIndex({ columns, rowCount }, pandas?.value);
}
