import { checkLimit, type ErrorDetails, type Message, SepalError, show } from "@sepal/linalg";

/** Small enough that a chunk's text dies young, before the collector has to move it. */
export const CHUNK_BYTES = 1 << 16;

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file's bytes, which can be read from the start more than once. */
export interface Source {
  /** For its extension. */
  readonly name: string;
  /** In bytes, where it is known beforehand. */
  readonly size?: number;
  chunks(): Chunks;
  /** Where the bytes can be had at once, without joining chunks. */
  whole?(): Promise<Uint8Array<ArrayBuffer>>;
  /** Set once a stream has gone too far to start again. */
  readonly isSpent?: () => boolean;
}

export type Bytes = Uint8Array | ArrayBuffer | Blob;

export function invalidFile(
  text: Message | string,
  details?: ErrorDetails & ErrorOptions,
): SepalError {
  return new SepalError("invalid-file", text, details);
}

/** Runs a format's library, whose failures mean a file that it cannot read. */
export async function decoding<T>(format: string, decode: () => T | Promise<T>): Promise<T> {
  try {
    return await decode();
  } catch (error) {
    if (error instanceof SepalError) throw error;
    const reason = show(error instanceof Error ? error.message : error);
    throw invalidFile(`The file is damaged, cut short or not ${format}: ${reason}.`, {
      cause: error,
    });
  }
}

/** Bytes that a file says it has. */
export function partOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (!(start >= 0 && length >= 0 && start + length <= bytes.length)) {
    throw new Error("it refers to bytes past its end");
  }
  return bytes.subarray(start, start + length);
}

/** Two's complement, least significant byte first. */
export function integerOfBytes(bytes: Uint8Array): bigint {
  const unsigned = bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return BigInt.asIntN(8 * bytes.length, unsigned);
}

export function sourceOf(input: Bytes): Source {
  if (input instanceof Blob) {
    checkLimit("unpackedBytes", input.size, "The file");
    return {
      name: (input as Partial<File>).name ?? "",
      size: input.size,
      chunks: () => drain(input.stream()),
    };
  }
  if (input instanceof ArrayBuffer) return sourceOf(new Uint8Array(input));
  if (ArrayBuffer.isView(input)) {
    return {
      name: "",
      size: input.byteLength,
      chunks: () => [new Uint8Array(input.buffer, input.byteOffset, input.byteLength)],
    };
  }
  throw new SepalError(
    "invalid-input",
    `readTable needs bytes or a Blob, not ${show(input)}. For text, pass new Blob([text]). For a path, import readTable from @sepal/datasets/node.`,
  );
}

export async function* drain(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that failed has already thrown its error, and would throw it again here.
    await reader.cancel().catch(() => {});
  }
}

/** The source in pieces of at most `size` bytes. */
export async function* pieces(source: Source, size: number): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of source.chunks()) {
    total += chunk.length;
    checkLimit("unpackedBytes", total, "The file");
    for (let at = 0; at < chunk.length; at += size) yield chunk.subarray(at, at + size);
  }
}

/** The source with its first chunk at hand, so that reading no further costs nothing. */
export async function withHead(source: Source): Promise<[Source, head: Uint8Array]> {
  const head = await bytesOf(source, CHUNK_BYTES);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield head;
    if (head.length === CHUNK_BYTES) yield* after(source.chunks(), head.length);
  }
  return [{ ...source, chunks }, head];
}

async function* after(chunks: Chunks, skipped: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    if (chunk.length > skipped) yield chunk.subarray(skipped);
    skipped = Math.max(0, skipped - chunk.length);
  }
}

/** The number of bytes, which are not kept. A source past the limit is refused. */
export async function measure(source: Source): Promise<number> {
  let total = 0;
  for await (const piece of pieces(source, CHUNK_BYTES)) total += piece.length;
  return total;
}

/** All of the bytes, or the first `count` of them. */
export async function bytesOf(
  source: Source,
  count = Number.POSITIVE_INFINITY,
): Promise<Uint8Array<ArrayBuffer>> {
  if (source.whole && count === Number.POSITIVE_INFINITY) return source.whole();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of pieces(source, CHUNK_BYTES)) {
    chunks.push(chunk.subarray(0, count - length));
    length = Math.min(length + chunk.length, count);
    if (length === count) break;
  }
  return joined(chunks);
}

function joined(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  for (let i = 0, at = 0; i < chunks.length; at += chunks[i++].length) bytes.set(chunks[i], at);
  return bytes;
}
