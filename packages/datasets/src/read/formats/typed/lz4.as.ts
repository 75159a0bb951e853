// LZ4 is what pandas gives Arrow files. The libraries for it in JavaScript take longer than all the rest
// of reading, and lz4js misreads polars' frames. Those in WebAssembly need a setting in the user's bundler.
import { demand } from "./demand.as";

const MAGIC: u32 = 0x184d2204;
/** Bits of a frame's first byte, each of which announces a field. */
const HAS_DICTIONARY = 0x01;
const HAS_CONTENT_SIZE = 0x08;
const HAS_BLOCK_CHECKSUMS = 0x10;
const STORED_BLOCK: u32 = 0x80000000;
const LENGTH_GOES_ON: usize = 15;
const SHORTEST_MATCH: usize = 4;

/** Copies go a vector at a time, so they read and write up to 15 bytes past their end. */
const VECTOR: usize = 16;

/** For each distance below a vector's length, the lanes that repeat that many bytes. */
const REPEATS = memory.data(16 * 16, 16);
for (let i: usize = VECTOR; i < VECTOR * VECTOR; i++)
  store<u8>(REPEATS + i, (i % VECTOR) % (i / VECTOR));

function copyBytes(to: usize, from: usize, count: usize): void {
  let i: usize = 0;
  do {
    v128.store(to + i, v128.load(from + i));
    i += VECTOR;
  } while (i < count);
}

/** Repeats the output from `distance` bytes back, which may overlap what is being written. */
function copyMatch(to: usize, distance: usize, count: usize): void {
  if (distance >= VECTOR) {
    inline.always(copyBytes(to, to - distance, count));
    return;
  }
  const lanes = REPEATS + distance * VECTOR;
  const pattern = i8x16.swizzle(v128.load(to - distance), v128.load(lanes));
  v128.store(to, pattern);
  // The last lane tells how far the pattern is into a repeat, and so where whole ones end.
  const step = VECTOR - 1 - usize(load<u8>(lanes, VECTOR - 1));
  for (let i = step; i < count; i += step) v128.store(to + i, pattern);
}

/** A block alternates literal bytes with copies of any output since `start`. Returns the output's end. */
function unpackBlock(from: usize, end: usize, start: usize, to: usize, limit: usize): usize {
  while (true) {
    const token = usize(load<u8>(from++));
    let literals = token >> 4;
    if (literals === LENGTH_GOES_ON) {
      do literals += load<u8>(from);
      while (load<u8>(from++) === 255);
    }
    demand(from <= end && literals <= end - from && literals <= limit - to);
    inline.always(copyBytes(to, from, literals));
    from += literals;
    to += literals;
    if (from === end) break;

    const distance = usize(load<u16>(from));
    from += 2;
    let length = token & LENGTH_GOES_ON;
    if (length === LENGTH_GOES_ON) {
      do length += load<u8>(from);
      while (load<u8>(from++) === 255);
    }
    length += SHORTEST_MATCH;
    demand(distance - 1 < to - start && length <= limit - to);
    inline.always(copyMatch(to, distance, length));
    to += length;
  }
  return to;
}

export function unpackLz4(from: usize, end: usize, to: usize, limit: usize): void {
  demand(unpackBlock(from, end, to, to, limit) === limit);
}

/** Checksums are passed over. */
export function unpackLz4Frame(from: usize, end: usize, start: usize, limit: usize): void {
  const flags = load<u8>(from, 4);
  demand(load<u32>(from) === MAGIC && !(flags & HAS_DICTIONARY));
  from += flags & HAS_CONTENT_SIZE ? 15 : 7;
  let to = start;
  for (let header = load<u32>(from); header !== 0; header = load<u32>(from)) {
    const size = usize(header & ~STORED_BLOCK);
    from += 4;
    demand(from <= end && size <= end - from);
    if (header & STORED_BLOCK) {
      demand(size <= limit - to);
      memory.copy(to, from, size);
      to += size;
    } else to = unpackBlock(from, from + size, start, to, limit);
    from += flags & HAS_BLOCK_CHECKSUMS ? size + 4 : size;
  }
  demand(to === limit);
}
