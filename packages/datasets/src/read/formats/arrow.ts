import { checkLimit } from "@sepal/linalg";
import {
  type Codec,
  CompressionType,
  getCompressionCodec,
  setCompressionCodec,
  tableFromIPC,
} from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import lz4 from "lz4js";
import type { Table } from "../../table/table.js";
import { type RawTable, readColumns } from "../cells/read-columns.js";
import type { ReadOptions } from "../read-options.js";
import { bytesOf, decoding, type Source } from "../source.js";
import { withPandasIndex } from "./pandas-index.js";

type Unpack = (bytes: Uint8Array, size: number) => Uint8Array;

/** pandas compresses Feather files with LZ4 unless told otherwise. */
const CODECS: readonly (readonly [0 | 1, Unpack])[] = [
  [CompressionType.LZ4_FRAME, (bytes, size) => lz4.decompress(bytes, size)],
  [CompressionType.ZSTD, (bytes, size) => decompressZstd(bytes, new Uint8Array(size))],
];

export async function readArrow(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const table = await decoding("Arrow", () => describe(bytes));
  return readColumns(table, { options, place: "row", warnings: [] });
}

function describe(bytes: Uint8Array): RawTable {
  const table = withCodecs(() => tableFromIPC(bytes, { useDate: true, useBigInt: true }));
  const columns = table.schema.fields.map(({ name }, j) => ({
    name,
    cells: () => decoding("Arrow", () => table.getChildAt(j).toArray()),
  }));
  return withPandasIndex(
    { columns, rowCount: table.numRows },
    table.schema.metadata?.get("pandas"),
  );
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
