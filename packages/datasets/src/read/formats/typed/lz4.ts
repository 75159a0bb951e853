const MAGIC = 0x184d2204;
/** Bits of a frame's first byte, each of which announces a field. */
const HAS = { dictionary: 0x01, contentSize: 0x08, blockChecksums: 0x10 };
const STORED_BLOCK = 0x80000000;
const LENGTH_GOES_ON = 15;
const SHORTEST_MATCH = 4;
/** Short runs are copied this many bytes at a time. What spills over is overwritten by the next. */
const STEP = 8;
/** Beyond this many bytes, a call copies faster than a loop. */
const SHORT_COPY = 128;

/** Unpacks an LZ4 frame, which must hold exactly `size` bytes. Checksums are passed over. */
export function unpackLz4Frame(frame: Uint8Array, size: number): Uint8Array {
  const view = viewOf(frame);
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
  const [source, target] = [viewOf(block), viewOf(output)];
  let to = start;
  for (let at = 0; ; ) {
    const token = block[at++];
    let literals = token >> 4;
    if (literals === LENGTH_GOES_ON) {
      do literals += block[at];
      while (block[at++] === 255);
    }
    if (!(at + literals <= block.length && to + literals <= output.length)) throw damaged();
    const hasRoom = at + literals + STEP <= block.length && to + literals + STEP <= output.length;
    if (hasRoom && literals <= SHORT_COPY) copy(source, at, target, to, literals);
    else output.set(block.subarray(at, at + literals), to);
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
    // A copy from close behind reads what it has just written, so it goes byte by byte.
    if (distance >= STEP / 2 && end + STEP <= output.length)
      copy(target, to - distance, target, to, end - to);
    else for (let i = to; i < end; i++) output[i] = output[i - distance];
    to = end;
  }
}

function copy(source: DataView, from: number, target: DataView, to: number, count: number): void {
  let i = 0;
  do {
    target.setInt32(to + i, source.getInt32(from + i, true), true);
    target.setInt32(to + i + 4, source.getInt32(from + i + 4, true), true);
    i += STEP;
  } while (i < count);
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function damaged(): Error {
  return new Error("its LZ4 data is malformed");
}
