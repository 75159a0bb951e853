import { checkLimit } from "@sepal/linalg";
import {
  after,
  bytesOf,
  CHUNK_BYTES,
  decoding,
  drain,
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
  inflate: Inflate = inflateInBrowser,
): Promise<Source> {
  let members: readonly Source[] = [source];
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let length = 0;
    try {
      for (const member of members) {
        for await (const chunk of inflated(member, inflate)) {
          yield chunk;
          length += chunk.length;
        }
      }
    } catch (error) {
      // A file may be several joined end to end, and browsers fail where the second starts.
      if (members.length > 1) throw error;
      const found = await membersOf(source).catch(() => []);
      if (found.length < 2) throw error;
      members = found;
      yield* after(chunks(), length);
    }
  }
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

function inflateInBrowser(source: Source): AsyncIterable<Uint8Array> {
  const packed = pieces(source, PACKED_BYTES);
  const feed = new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await packed.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await packed.return(undefined)),
  });
  return drain(feed.pipeThrough(new DecompressionStream("gzip")));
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

/** fflate finds where each member starts. Its output is not used, since it verifies no checksum. */
async function membersOf(source: Source): Promise<Source[]> {
  const { Gunzip } = await import("fflate");
  const bytes = await bytesOf(source);
  const starts = [0];
  let unpacked = 0;
  const gunzip = new Gunzip(({ length }) => {
    unpacked += length;
    checkLimit("unpackedBytes", unpacked, "The file");
  });
  gunzip.onmember = (start) => starts.push(start);
  for (let at = 0; at < bytes.length; at += PACKED_BYTES)
    gunzip.push(bytes.subarray(at, at + PACKED_BYTES));
  return starts.map((start, i) => sourceOf(bytes.subarray(start, starts[i + 1])));
}
