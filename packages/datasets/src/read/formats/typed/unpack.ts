import { checkLimit, SepalError } from "@sepal/linalg";
import type { CompressionCodec } from "hyparquet";
import { kernel, type Workspace } from "./columns.wasm.js";

export type Codec = CompressionCodec | "LZ4_FRAME";

/** Bytes in a workspace. */
export interface Region {
  readonly start: number;
  readonly end: number;
}

/** Brings bytes into the workspace, where they must come to exactly `size`. */
export type Unpack = (
  workspace: Workspace,
  codec: Codec,
  bytes: Uint8Array,
  size: number,
) => Region;

/** It must stop soon after `size` bytes, however many more the data holds. */
type Decompress = (bytes: Uint8Array, size: number, workspace: Workspace) => Region;

/** Each codec's name, and how its code is loaded. */
const CODECS: Partial<Record<Codec, readonly [name: string, load: () => Promise<Decompress>]>> = {
  SNAPPY: ["Snappy", snappy],
  ZSTD: ["Zstandard", zstandard],
  GZIP: ["gzip", gzip],
  BROTLI: ["Brotli", async () => copied((await import("hyparquet-compressors")).decompressBrotli)],
  LZ4: ["LZ4", async () => copied((await import("hyparquet-compressors")).decompressLz4)],
  LZ4_RAW: ["LZ4", async () => inKernel("unpackLz4")],
  LZ4_FRAME: ["LZ4", async () => inKernel("unpackLz4Frame")],
};

/** Unpacks the parts of one file, which has these codecs, and holds their total to the limit. */
export async function unpackerFor(codecs: readonly Codec[]): Promise<Unpack> {
  // Where WebAssembly is forbidden this says so, before a library's failure is taken for damage.
  kernel.acquire().release();
  const loaded = new Map<Codec, Decompress | undefined>();
  for (const codec of new Set(codecs)) loaded.set(codec, await CODECS[codec]?.[1]());
  let total = 0;
  return (workspace, codec, bytes, size) => {
    if (codec === "UNCOMPRESSED" || size === 0)
      return regionOf(workspace, size ? bytes : bytes.subarray(0, 0));
    if (!(size > 0)) throw new Error("the size of a compressed part is malformed");
    total += size;
    checkLimit("unpackedBytes", total, "The file");
    const decompress = loaded.get(codec);
    if (!decompress) {
      throw new SepalError(
        "unsupported",
        `The file is compressed with ${codec ?? "an unknown codec"}, which cannot be read. Save it with Snappy or Zstandard.`,
      );
    }
    try {
      const region = decompress(bytes, size, workspace);
      if (region.end - region.start === size) return region;
      throw new Error("it unpacks to another size");
    } catch (cause) {
      if (cause instanceof SepalError) throw cause;
      throw new Error(`its ${CODECS[codec]?.[0]} data is malformed`, { cause });
    }
  };
}

/** Leaves slack behind the bytes, since the kernel reads in whole words. */
export function regionOf(workspace: Workspace, bytes: Uint8Array): Region {
  const start = workspace.reserve(bytes.length, 1);
  workspace.u8.set(bytes, start);
  return { start, end: start + bytes.length };
}

function copied(decompress: (bytes: Uint8Array, size: number) => Uint8Array): Decompress {
  return (bytes, size, workspace) => regionOf(workspace, decompress(bytes, size));
}

function inKernel(method: "unpackLz4" | "unpackLz4Frame"): Decompress {
  return (bytes, size, workspace) => {
    const start = workspace.reserve(size, 1);
    const packed = regionOf(workspace, bytes);
    workspace.exports[method](packed.start, packed.end, start, start + size);
    workspace.top = packed.start;
    return { start, end: start + size };
  };
}

async function snappy(): Promise<Decompress> {
  const { readVarInt } = await import("hyparquet/src/thrift.js");
  const uncompress = (await import("hysnappy")).snappyUncompressor();
  return copied((bytes, size) => {
    // The library unpacks as much as the data states, but returns as much as it is asked for.
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    if (readVarInt({ view, offset: 0 }) !== size) throw new Error("it states another size");
    return uncompress(bytes, size);
  });
}

async function zstandard(): Promise<Decompress> {
  const decoder = new (await import("zstddec")).ZSTDDecoder();
  await decoder.init();
  return copied((bytes, size) => decoder.decode(bytes, size));
}

async function gzip(): Promise<Decompress> {
  const { Inflate } = await import("pako");
  return copied((bytes, size) => {
    // A first chunk that is full is already too long.
    const inflator = new Inflate({ chunkSize: size + 1 });
    inflator.onData = (chunk) => {
      if (chunk.length > size) throw new Error("it unpacks to more");
      inflator.chunks.push(chunk);
    };
    inflator.push(bytes, true);
    return inflator.result;
  });
}
