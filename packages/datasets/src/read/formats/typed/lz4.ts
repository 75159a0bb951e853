const MAGIC = 0x184d2204;
/** Bits of a frame's first byte, each of which announces a field. */
const HAS = { dictionary: 0x01, contentSize: 0x08, blockChecksums: 0x10 };
const STORED_BLOCK = 0x80000000;
const LENGTH_GOES_ON = 15;
const SHORTEST_MATCH = 4;
/** Up to this many bytes, a loop copies faster than a call. */
const SHORT_COPY = 32;

/** Unpacks an LZ4 frame, which must hold exactly `size` bytes. Checksums are passed over. */
export function unpackLz4Frame(frame: Uint8Array, size: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.length);
  const flags = view.getUint8(4);
  if (view.getUint32(0, true) !== MAGIC || flags & HAS.dictionary) throw damaged();
  const output = new Uint8Array(size);
  let written = 0;
  let at = flags & HAS.contentSize ? 15 : 7;
  for (let header = view.getUint32(at, true); header !== 0; header = view.getUint32(at, true)) {
    const end = at + 4 + (header & ~STORED_BLOCK);
    const block = frame.subarray(at + 4, end);
    if (header & STORED_BLOCK) {
      output.set(block, written);
      written += block.length;
    } else written = unpackBlock(block, output, written);
    at = flags & HAS.blockChecksums ? end + 4 : end;
  }
  if (written !== size) throw damaged();
  return output;
}

/** A block alternates literal bytes with copies of earlier output, even of an earlier block's. */
function unpackBlock(block: Uint8Array, output: Uint8Array, start: number): number {
  let to = start;
  for (let at = 0; ; ) {
    const token = block[at++];
    let literals = token >> 4;
    if (literals === LENGTH_GOES_ON) {
      do literals += block[at];
      while (block[at++] === 255);
    }
    if (!(at + literals <= block.length && to + literals <= output.length)) throw damaged();
    if (literals > SHORT_COPY) output.set(block.subarray(at, at + literals), to);
    else for (let i = 0; i < literals; i++) output[to + i] = block[at + i];
    at += literals;
    to += literals;
    if (at === block.length) return to;

    const distance = block[at] | (block[at + 1] << 8);
    at += 2;
    let length = token & LENGTH_GOES_ON;
    if (length === LENGTH_GOES_ON) {
      do length += block[at];
      while (block[at++] === 255);
    }
    const end = to + length + SHORTEST_MATCH;
    if (!(distance > 0 && distance <= to && end <= output.length)) throw damaged();
    // Byte by byte, since a copy may overlap what it writes.
    for (; to < end; to++) output[to] = output[to - distance];
  }
}

function damaged(): Error {
  return new Error("its LZ4 data is malformed");
}
