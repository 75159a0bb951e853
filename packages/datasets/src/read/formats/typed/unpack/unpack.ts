import { checkLimit, SepalError } from "@sepal/linalg";
import type { CompressionCodec } from "hyparquet";
import type { Workspace } from "../columns.wasm.js";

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

/** What writers use by default is unpacked by the kernel. */
const IN_KERNEL = {
  SNAPPY: ["Snappy", "unpackSnappy"],
  ZSTD: ["Zstandard", "unpackZstd"],
  LZ4_RAW: ["LZ4", "unpackLz4"],
  LZ4_FRAME: ["LZ4", "unpackLz4Frame"],
} as const;

function isInKernel(codec: Codec): codec is keyof typeof IN_KERNEL {
  return codec in IN_KERNEL;
}

/** Leaves slack behind the bytes, since the kernel reads in whole words. */
export function regionOf(workspace: Workspace, bytes: Uint8Array): Region {
  const start = workspace.reserve(bytes.length, 1);
  workspace.u8.set(bytes, start);
  return { start, end: start + bytes.length };
}

/** Unpacks the parts of one file, which has these codecs, and holds their total to the limit. */
export async function unpackerFor(codecs: readonly Codec[]): Promise<Unpack> {
  const needsLibrary = codecs.some((codec) => codec !== "UNCOMPRESSED" && !isInKernel(codec));
  const others = needsLibrary ? (await import("hyparquet-compressors")).compressors : {};
  let total = 0;
  return (workspace, codec, bytes, size) => {
    if (codec === "UNCOMPRESSED" || size === 0)
      return regionOf(workspace, size ? bytes : bytes.subarray(0, 0));
    if (!(size > 0)) throw new Error("the size of a compressed part is malformed");
    total += size;
    checkLimit("unpackedBytes", total, "The file");
    if (!isInKernel(codec)) {
      const unpacked = others[codec]?.(bytes, size);
      if (unpacked?.length === size) return regionOf(workspace, unpacked);
      if (unpacked) throw new Error(`its ${codec} data is malformed`);
      throw new SepalError(
        "unsupported",
        `The file is compressed with ${codec ?? "an unknown codec"}, which cannot be read. Save it with Snappy or Zstandard.`,
      );
    }
    const [name, method] = IN_KERNEL[codec];
    const start = workspace.reserve(size, 1);
    const packed = regionOf(workspace, bytes);
    try {
      workspace.exports[method](packed.start, packed.end, start, start + size);
    } catch (cause) {
      throw new Error(`its ${name} data is malformed`, { cause });
    }
    workspace.top = packed.start;
    return { start, end: start + size };
  };
}
