import { checkLimit } from "@sepal/linalg";
import {
  type Batch,
  type Codec,
  type Column,
  CompressionType,
  dateMillisecond,
  type Field,
  getCompressionCodec,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import type { Table } from "../../../table/table.js";
import { type Cells, type RawTable, readColumns } from "../../cells/read-columns.js";
import type { ReadOptions } from "../../read-options.js";
import { bytesOf, decoding, type Source } from "../../source.js";
import { withDictionariesFirst } from "./arrow-footer.js";
import { codedTexts, fitsInStrings } from "./arrow-texts.js";
import { unpackLz4Frame } from "./lz4.js";
import { type Meaning, meaningOf } from "./meaning.js";
import { withPandasIndex } from "./pandas-index.js";
import { type Chunk, cellsFrom } from "./stored-values.js";

type Unpack = (bytes: Uint8Array, size: number) => Uint8Array;

/** pandas compresses Feather files with LZ4 unless told otherwise. */
const CODECS: readonly (readonly [0 | 1, Unpack])[] = [
  [CompressionType.LZ4_FRAME, unpackLz4Frame],
  [CompressionType.ZSTD, (bytes, size) => decompressZstd(bytes, new Uint8Array(size))],
];

/** Flechette's own conversions round decimals and long integers. */
const AS_STORED = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true };
/** The types whose buffer holds one number for each row. */
const STORED_AS_NUMBERS: readonly number[] = [
  Type.Int,
  Type.Float,
  Type.Date,
  Type.Time,
  Type.Timestamp,
  Type.Duration,
];

const TEXTS: readonly number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View];

export async function readArrow(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const table = await decoding("Arrow", () => describe(bytes));
  return readColumns(table, { options, place: "row", warnings: [] });
}

function describe(bytes: Uint8Array): RawTable {
  const table = withCodecs(() => tableFromIPC(withDictionariesFirst(bytes), AS_STORED));
  // Flechette takes each column's length on trust, and it decides how much is allocated.
  if (table.children.some(({ length }) => length !== table.numRows)) {
    throw new Error("its columns differ in length");
  }
  const columns = table.schema.fields.map((field, j) => ({
    name: field.name,
    cells: () => decoding("Arrow", () => cellsOf(field, table.getChildAt(j))),
  }));
  return withPandasIndex(
    { columns, rowCount: table.numRows },
    table.schema.metadata?.get("pandas"),
  );
}

function cellsOf(field: Field, { data, length }: Column<unknown>): Cells {
  const isText = TEXTS.includes(field.type.typeId);
  if (isText && data.every(fitsInStrings)) return codedTexts(data, length);
  return cellsFrom(data.map(chunkOf), meaningIn(field));
}

/** Values that are stored once and repeated come through Flechette, which turns days to milliseconds. */
function meaningIn(field: Field): Meaning | undefined {
  let { type } = field;
  if (type.typeId === Type.Dictionary) type = type.dictionary;
  else if (type.typeId === Type.RunEndEncoded) type = type.children[1].type;
  else return meaningOf(field);
  return meaningOf({ ...field, type: type.typeId === Type.Date ? dateMillisecond() : type });
}

function chunkOf(batch: Batch<unknown>): Chunk {
  const { type, length, nullCount, validity, values } = batch;
  const isHalf = type.typeId === Type.Float && type.precision === 0;
  if (isHalf || !STORED_AS_NUMBERS.includes(type.typeId)) return { values: batch.slice(0, length) };
  return { values: values.subarray(0, length), validity: nullCount > 0 ? validity : undefined };
}

/** Flechette's codecs are global, so ours are set only while it decodes, which is synchronous. */
function withCodecs<T>(decode: () => T): T {
  const earlier = CODECS.map(([type]) => getCompressionCodec(type));
  let unpacked = 0;
  for (const [type, unpack] of CODECS) {
    const codec = {
      decode: (bytes: Uint8Array, size = 0): Uint8Array => {
        unpacked += size;
        checkLimit("unpackedBytes", unpacked, "The file");
        return unpack(bytes, size);
      },
    };
    setCompressionCodec(type, codec as Codec);
  }
  try {
    return decode();
  } finally {
    for (const [i, [type]] of CODECS.entries()) setCompressionCodec(type, earlier[i] as Codec);
  }
}
