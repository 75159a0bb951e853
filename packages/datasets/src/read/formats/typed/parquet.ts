import { checkLimit } from "@sepal/linalg";
import { type Field, Type, tableFromIPC } from "@uwdata/flechette";
import {
  type ColumnData,
  parquetMetadata,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import type { Table } from "../../../table/table.js";
import type { Context } from "../../cells/context.js";
import { type Cells, type RawTable, readColumns } from "../../cells/read-columns.js";
import type { ReadOptions } from "../../read-options.js";
import { bytesOf, decoding, type Source } from "../../source.js";
import { DAYS, type Meaning, meaningOf } from "./meaning.js";
import { withPandasIndex } from "./pandas-index.js";
import { type Chunk, cellsFrom } from "./stored-values.js";

const TICKS_PER_SECOND: Record<string, number> = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

export async function readParquet(source: Source, options: ReadOptions): Promise<Table> {
  const { buffer } = await bytesOf(source);
  const context: Context = { options, place: "row", warnings: [] };
  return readColumns(await decoding("Parquet", () => describe(buffer, context)), context);
}

function describe(file: ArrayBuffer, context: Context): RawTable {
  const metadata = parquetMetadata(file);
  const unpacked = metadata.row_groups.reduce((sum, group) => sum + group.total_byte_size, 0n);
  checkLimit("unpackedBytes", Number(unpacked), "The file");
  const noted = (wanted: string): string | undefined =>
    metadata.key_value_metadata?.find(({ key }) => key === wanted)?.value;
  const fields = arrowFields(noted("ARROW:schema"), context);

  const cellsOf = async (element: SchemaElement): Promise<Cells> => {
    const field = fields?.find(({ name }) => name === element.name);
    const meaning = element.repetition_type === "REPEATED" ? undefined : meaningIn(element, field);
    const isBytes = !meaning && !element.converted_type && !element.logical_type;
    // Without its annotations, the library gives a column's values as stored, and rounds none.
    const bare = { ...element, converted_type: undefined, logical_type: undefined };
    const isBare = meaning !== undefined && meaning.is !== "number";
    const schema = metadata.schema.map((other) => (isBare && other === element ? bare : other));
    const read: ColumnData[] = [];
    await parquetRead({
      file,
      metadata: { ...metadata, schema },
      compressors,
      utf8: !meaning && !isBytes,
      columns: [element.name],
      onChunk: (chunk) => read.push(chunk),
    });
    const chunks = read
      .sort((a, b) => a.rowStart - b.rowStart)
      .map(({ columnData }) => ({ values: columnData }));
    return cellsFrom(isBytes && !fields ? chunks.map(asTextIfValid) : chunks, meaning);
  };
  const columns = parquetSchema(metadata).children.map(({ element }) => ({
    name: element.name,
    cells: () => decoding("Parquet", () => cellsOf(element)),
  }));
  return withPandasIndex({ columns, rowCount: Number(metadata.num_rows) }, noted("pandas"));
}

/** Parquet has no durations or periods, so Arrow's writers note their own types beside it. */
function arrowFields(
  base64: string | undefined,
  { warnings }: Context,
): readonly Field[] | undefined {
  if (base64 === undefined) return undefined;
  try {
    return tableFromIPC(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))).schema.fields;
  } catch {
    warnings.push(
      "The file's note of its Arrow types cannot be read, so any durations and periods are the plain numbers that it stores.",
    );
    return [];
  }
}

function meaningIn(element: SchemaElement, field: Field | undefined): Meaning | undefined {
  const { type, logical_type: logical, converted_type: converted = "" } = element;
  const [annotation, unit] = logical
    ? [logical.type, "unit" in logical ? logical.unit : ""]
    : converted.split("_");
  const ticksPerSecond = TICKS_PER_SECOND[unit];
  if (annotation === "TIMESTAMP") return { is: "instant", ticksPerSecond };
  if (annotation === "TIME") return { is: "duration", ticksPerSecond };
  if (annotation === "DATE") return DAYS;
  if (annotation === "DECIMAL") {
    return {
      is: "decimal",
      scale: logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0),
    };
  }
  if (type === "BOOLEAN") return { is: "boolean" };
  if (type === "INT64" && (field?.type.typeId === Type.Duration || field?.type.typeId === Type.Int))
    return meaningOf(field);
  return /^(?:INT32|INT64|FLOAT|DOUBLE)$/.test(type ?? "") ? { is: "number" } : undefined;
}

/** Hive and Impala write text as plain bytes. */
function asTextIfValid({ values }: Chunk): Chunk {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    return {
      values: Array.from(values, (value) =>
        value instanceof Uint8Array ? decoder.decode(value) : value,
      ),
    };
  } catch {
    return { values };
  }
}
