import { open } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import type { ZlibOptions } from "node:zlib";
import { checkLimit, SepalError, show } from "@sepal/linalg";
import type { ReadOptions } from "../read/read-options.js";
import { type Bytes, pieces, type Source, sourceOf } from "../read/source.js";
import type { Table } from "../table/table.js";
import { fileError } from "./file-error.js";

const READ_BYTES = 1 << 18;
/** How much of a stream is kept, so that it can be read again from the start. */
const KEPT_BYTES = 1 << 26;

type Stream = AsyncIterable<Uint8Array | string>;

/**
 * Reads a path, bytes or a stream such as standard input: CSV or other delimited text, xlsx,
 * Parquet, Arrow, JSON, JSON Lines, ARFF or a pickled dictionary of records, gzipped or not.
 * What had to be inferred is in the table's `warnings`.
 */
export async function readTable(
  input: string | URL | Bytes | Stream,
  options: ReadOptions = {},
): Promise<Table> {
  if (input instanceof URL) return readPath(pathOf(input), options);
  if (typeof input === "string") return readPath(input, options);
  if (Symbol.asyncIterator in Object(input)) return readStream(input as Stream, "", options);
  return read(sourceOf(input as Bytes), options);
}

function pathOf(url: URL): string {
  try {
    return fileURLToPath(url);
  } catch (cause) {
    throw new SepalError(
      "invalid-input",
      `readTable reads only the URL of a file on this computer, not ${show(url.href)}. Fetch it, and pass the response's blob().`,
      { value: url, cause },
    );
  }
}

async function read(source: Source, options: ReadOptions): Promise<Table> {
  const { readSource } = await import("../read/read-source.js");
  return readSource(source, options, inflate);
}

/** Several times faster than `DecompressionStream`, since large pieces are unpacked ahead on another thread. */
async function* inflate(packed: Source): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([
    import("node:zlib"),
    import("node:stream"),
  ]);
  const gunzip = createGunzip({
    chunkSize: READ_BYTES,
    readableHighWaterMark: 2 * READ_BYTES,
  } as ZlibOptions);
  // A failure reaches the reader through the last stream.
  yield* pipeline(pieces(packed, READ_BYTES), gunzip, () => {});
}

async function readPath(path: string, options: ReadOptions): Promise<Table> {
  const fail = (error: unknown): never => {
    throw fileError("read", path, error);
  };
  const file = await open(path).catch(fail);
  try {
    const stats = await file.stat().catch(fail);
    // A pipe, such as /dev/stdin, cannot be read by position.
    if (!stats.isFile()) return await readStream(file.createReadStream(), path, options);
    checkLimit("unpackedBytes", stats.size, "The file");
    const readAt = async (start: number, most: number): Promise<Uint8Array<ArrayBuffer>> => {
      const bytes = Buffer.allocUnsafeSlow(Math.min(most, stats.size - start));
      for (let at = 0; at < bytes.length; ) {
        const { bytesRead } = await file.read(bytes, at, bytes.length - at, start + at).catch(fail);
        if (bytesRead === 0) fail("it became shorter while it was read");
        at += bytesRead;
      }
      return new Uint8Array(bytes.buffer);
    };
    async function* chunks(): AsyncGenerator<Uint8Array> {
      let next = readAt(0, READ_BYTES);
      for (let start = READ_BYTES; start < stats.size; start += READ_BYTES) {
        const chunk = await next;
        // It is read while this one is parsed. If it is never asked for, its failure does not matter.
        next = readAt(start, READ_BYTES);
        next.catch(() => {});
        yield chunk;
      }
      yield next;
    }
    const whole = (): Promise<Uint8Array<ArrayBuffer>> => readAt(0, stats.size);
    return await read({ name: path, size: stats.size, chunks, whole }, options);
  } finally {
    await file.close();
  }
}

async function readStream(stream: Stream, name: string, options: ReadOptions): Promise<Table> {
  const iterator = stream[Symbol.asyncIterator]();
  // Promises, since a reader that has been abandoned may still be waiting for a chunk.
  let kept: Promise<Uint8Array | undefined>[] = [];
  let size = 0;
  const isSpent = (): boolean => size > KEPT_BYTES;
  const fail = (error: unknown): never => {
    throw fileError("read", name || "the stream", error);
  };
  const next = async (): Promise<Uint8Array | undefined> => {
    const { done, value } = await iterator.next().catch(fail);
    if (done) return undefined;
    const bytes = typeof value === "string" ? Buffer.from(value) : value;
    if (!(bytes instanceof Uint8Array)) fail("it gives neither bytes nor text");
    size += bytes.length;
    return bytes;
  };
  async function* chunks(): AsyncGenerator<Uint8Array> {
    if (isSpent()) fail("it is too long to be read twice. Save it as a file first");
    for (let i = 0; ; i++) {
      if (i === kept.length && !isSpent()) kept.push(next());
      if (i >= kept.length) kept = [];
      const bytes = await (kept[i] ?? next());
      if (!bytes) return;
      yield bytes;
    }
  }
  try {
    return await read({ name, chunks, isSpent }, options);
  } finally {
    await iterator.return?.();
  }
}
