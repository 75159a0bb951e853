import { demand } from "../demand.as";
import { copyBytes, copyMatch } from "./copy.as";

const MAGIC: u32 = 0x184d2204;
/** Bits of a frame's first byte, each of which announces a field. */
const HAS_DICTIONARY = 0x01;
const HAS_CONTENT_SIZE = 0x08;
const HAS_BLOCK_CHECKSUMS = 0x10;
const STORED_BLOCK: u32 = 0x80000000;
const LENGTH_GOES_ON: usize = 15;
const SHORTEST_MATCH: usize = 4;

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
