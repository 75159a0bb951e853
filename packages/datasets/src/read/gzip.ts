import { checkLimit } from "@sepal/linalg";
import { bytesOf, CHUNK_BYTES, decoding, drain, pieces, type Source, sourceOf } from "./source.js";

/** Deflate can grow a thousandfold, so small pieces keep each step's output small. */
const PACKED_BYTES = CHUNK_BYTES / 4;

export function gunzipped(source: Source): Source {
  let members: readonly Source[] = [source];
  async function* chunks(skipped = 0): AsyncGenerator<Uint8Array> {
    let length = 0;
    try {
      for (const member of members) {
        for await (const chunk of inflated(member)) {
          if (length + chunk.length > skipped) yield chunk.subarray(Math.max(0, skipped - length));
          length += chunk.length;
        }
      }
    } catch (error) {
      // A file may be several joined end to end, and browsers fail where the second starts.
      if (members.length > 1) throw error;
      const found = await membersOf(source).catch(() => []);
      if (found.length < 2) throw error;
      members = found;
      yield* chunks(length);
    }
  }
  return { name: source.name.replace(/\.gz$/i, ""), chunks, isSpent: source.isSpent };
}

async function* inflated(source: Source): AsyncGenerator<Uint8Array> {
  const packed = pieces(source, PACKED_BYTES);
  const feed = new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await packed.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await packed.return(undefined)),
  });
  const unpacked = drain(feed.pipeThrough(new DecompressionStream("gzip")));
  try {
    for (;;) {
      const { done, value } = await decoding("gzip", () => unpacked.next());
      if (done) return;
      yield value;
    }
  } finally {
    await unpacked.return(undefined);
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
