import { demand } from "../demand.as";
import { copyBytes, copyMatch } from "./copy.as";

/** An element's kind, in the low bits of its first byte. The last has a distance of four bytes. */
const LITERALS: usize = 0;
const NEAR_MATCH: usize = 1;
const MATCH: usize = 2;
/** A longer run of literals has its length in the bytes that follow. */
const MOST_SHORT_LITERALS: usize = 60;

export function unpackSnappy(from: usize, end: usize, start: usize, limit: usize): void {
  // The data begins with its unpacked size, which the caller knows.
  while (load<i8>(from++) < 0);
  let to = start;
  while (from < end) {
    const tag = usize(load<u8>(from++));
    const next = usize(load<u32>(from));
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === LITERALS) {
      if (length > MOST_SHORT_LITERALS) {
        const bytes = length - MOST_SHORT_LITERALS;
        length = (next & (usize.MAX_VALUE >> (32 - 8 * bytes))) + 1;
        from += bytes;
      }
      demand(from <= end && length <= end - from && length <= limit - to);
      inline.always(copyBytes(to, from, length));
      from += length;
    } else {
      const isNear = kind === NEAR_MATCH;
      const far = select<usize>(next & 0xffff, next, kind === MATCH);
      const distance = select<usize>(((tag >> 5) << 8) | (next & 0xff), far, isNear);
      length = select<usize>(((tag >> 2) & 7) + 4, length, isNear);
      from += usize(1) << (kind - 1);
      demand(distance - 1 < to - start && length <= limit - to);
      inline.always(copyMatch(to, distance, length));
    }
    to += length;
  }
  demand(from === end && to === limit);
}
