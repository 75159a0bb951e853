import type { Inflate as Inflator } from "pako";
import {
  bytesOf,
  CHUNK_BYTES,
  decoding,
  measure,
  pieces,
  type Source,
  sourceOf,
} from "./source.js";

/** Deflate can grow a thousandfold, so small pieces keep each step's output small. */
const PACKED_BYTES = CHUNK_BYTES / 4;
/** Tables seldom shrink more than twentyfold. */
const SUSPECT_GROWTH = 100;

/** Unpacks gzip. Ending the iteration early must stop it. */
export type Inflate = (packed: Source) => AsyncIterable<Uint8Array>;

/** `head` is the source's first chunk. */
export async function gunzipped(
  source: Source,
  head: Uint8Array,
  inflate: Inflate = inflateAnywhere,
): Promise<Source> {
  const chunks = (): AsyncIterable<Uint8Array> => inflated(source, inflate);
  const unpacked = { name: source.name.replace(/\.gz$/i, ""), chunks, isSpent: source.isSpent };
  if (await looksLikeBomb(head, inflate)) await measure(unpacked);
  return unpacked;
}

/** Whether gzip's first bytes grow so much that the whole is worth measuring before it is parsed. */
async function looksLikeBomb(head: Uint8Array, inflate: Inflate): Promise<boolean> {
  if (head.length < CHUNK_BYTES) return false;
  const suspect = SUSPECT_GROWTH * head.length;
  // The head alone is cut short, so it fails unless it reaches that size first.
  const start = { name: "", chunks: () => inflated(sourceOf(head), inflate) };
  const unpacked = await bytesOf(start, suspect).catch(() => undefined);
  return unpacked?.length === suspect;
}

/** A file may be several joined end to end, and `DecompressionStream` fails where the second starts. */
async function* inflateAnywhere(source: Source): AsyncGenerator<Uint8Array> {
  const pako = await import("pako");
  const chunks: Uint8Array[] = [];
  const start = (): Inflator =>
    Object.assign(new pako.Inflate(), { onData: (chunk: Uint8Array) => chunks.push(chunk) });
  let member = start();
  for await (const piece of pieces(source, PACKED_BYTES)) {
    // The library goes on to the next member only within a piece. Zeros after the last are padding.
    if (member.ended && piece[0] !== 0) member = start();
    if (!member.push(piece)) throw new Error(member.msg);
    yield* chunks.splice(0);
  }
  if (!member.ended) throw new Error("unexpected end of file");
}

async function* inflated(source: Source, inflate: Inflate): AsyncGenerator<Uint8Array> {
  const unpacked = inflate(source)[Symbol.asyncIterator]();
  try {
    for (;;) {
      const { done, value } = await decoding("gzip", () => unpacked.next());
      if (done) return;
      yield value;
    }
  } finally {
    await unpacked.return?.();
  }
}
