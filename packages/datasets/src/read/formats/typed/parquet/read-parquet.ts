import { checkLimit } from "@sepal/linalg";
import type { FileMetaData, SchemaTree } from "hyparquet";
import { parquetMetadata, parquetSchema } from "hyparquet/src/metadata.js";
import type { Table } from "../../../../table/table.js";
import type { Context } from "../../../cells/context.js";
import { type Cells, type RawTable, readColumns } from "../../../cells/read-columns.js";
import type { ReadOptions } from "../../../read-options.js";
import { bytesOf, decoding, type Source } from "../../../source.js";
import { messagesOf } from "../arrow/messages.js";
import type { Field } from "../arrow/schema.js";
import { withPandasIndex } from "../pandas-index.js";
import { cellsFrom } from "../stored-values.js";
import { unpackerFor } from "../unpack.js";
import type { ValueDecoder } from "../value-decoder.js";
import { meaningOf, storageOf } from "./column-types.js";
import { decodePages, type ParquetFile } from "./decode-pages.js";

const USUAL_ENCODING = /^(?:PLAIN|RLE|BIT_PACKED)(?:_DICTIONARY)?$/;

export async function readParquet(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const context: Context = { options, place: "row", warnings: [] };
  return readColumns(await decoding("Parquet", () => describe(bytes, context)), context);
}

async function describe(bytes: Uint8Array<ArrayBuffer>, context: Context): Promise<RawTable> {
  const metadata = parquetMetadata(bytes.buffer, { geoparquet: false });
  const groups = metadata.row_groups;
  const unpacked = groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
  checkLimit("unpackedBytes", unpacked, "The file");
  const sizes = groups.map((group) => Number(group.num_rows));
  const rowCount = sizes.reduce((sum, size) => (size >= 0 ? sum + size : Number.NaN), 0);
  if (rowCount !== Number(metadata.num_rows)) throw new Error("its counts of rows differ");
  const noted = (wanted: string): string | undefined =>
    metadata.key_value_metadata?.find(({ key }) => key === wanted)?.value;
  const fields = arrowFields(noted("ARROW:schema"), context);
  const file = await prepared(bytes, metadata);

  /** A group of rows has a chunk for each leaf of the schema, and this column's is number `leaf`. */
  const cellsOf = ({ element, children }: SchemaTree, leaf: number): Cells | undefined => {
    if (children.length > 0 || element.repetition_type === "REPEATED") return undefined;
    const decode = (decoder: ValueDecoder): Float64Array => {
      const values = new Float64Array(rowCount);
      for (let i = 0, row = 0; i < groups.length; row += sizes[i++]) {
        const { meta_data: chunk, file_path: elsewhere } = groups[i].columns[leaf] ?? {};
        if (!chunk || elsewhere || chunk.type !== element.type)
          throw new Error("a column's values are not in it");
        decodePages(
          file,
          { element, metadata: chunk },
          decoder,
          values.subarray(row, row + sizes[i]),
        );
      }
      return values;
    };
    return cellsFrom({
      storage: storageOf(element),
      meaning: meaningOf(element, fields),
      rowCount,
      decode,
    });
  };
  let leaves = 0;
  const columns = parquetSchema(metadata).children.map((column) => {
    const leaf = leaves;
    leaves += leavesIn(column);
    return {
      name: column.element.name ?? "",
      cells: () => decoding("Parquet", () => cellsOf(column, leaf)),
    };
  });
  return withPandasIndex({ columns, rowCount }, noted("pandas"));
}

function leavesIn({ element, children }: SchemaTree): number {
  return children.reduce(
    (sum, child) => sum + leavesIn(child),
    element.type && children.length === 0 ? 1 : 0,
  );
}

/** Loads the code for any codec or encoding that writers use only when they are asked to. */
async function prepared(bytes: Uint8Array, { row_groups }: FileMetaData): Promise<ParquetFile> {
  const chunks = row_groups.flatMap(({ columns }) =>
    columns.flatMap(({ meta_data }) => meta_data ?? []),
  );
  const isUsual = chunks.every(({ encodings }) =>
    encodings?.every((name) => USUAL_ENCODING.test(name)),
  );
  return {
    bytes,
    unpack: await unpackerFor(chunks.map(({ codec }) => codec)),
    asPlain: isUsual ? undefined : (await import("./rare-encodings.js")).asPlain,
  };
}

function arrowFields(
  base64: string | undefined,
  { warnings }: Context,
): Map<string, Field> | undefined {
  if (base64 === undefined) return undefined;
  try {
    const text = atob(base64);
    const { schema } = messagesOf(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)));
    return new Map(schema.fields.map((field) => [field.name, field]));
  } catch {
    warnings.push(
      "The file's note of its Arrow types cannot be read, so any durations and periods are the plain numbers that it stores.",
    );
    return new Map();
  }
}
