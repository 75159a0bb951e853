// Zstandard's frames and blocks (RFC 8878, section 3.1), without dictionaries or checksums.
// The library for it, fzstd, takes twice as long to unpack a file from polars as all reading does here.
import { demand } from "../demand.as";
import { copyBytes, copyMatch } from "./copy.as";
import {
  bitsAt,
  buildCode,
  buildConstant,
  CODE_BYTES,
  Code,
  codeAt,
  lastPosition,
  readCode,
  stateOf,
} from "./fse.as";
import { decodeHuffman, readHuffmanCode } from "./huffman.as";

const MAGIC: u32 = 0xfd2fb528;
const SKIPPABLE_MAGIC: u32 = 0x184d2a50;
const LARGEST_BLOCK = 1 << 17;

/** How a block or its literals are stored. For a code, the first means the default one. */
const RAW: u32 = 0;
const REPEATED: u32 = 1;
const CODED: u32 = 2;
const CODED_AS_BEFORE: u32 = 3;

const LITERAL_LENGTH_BITS = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12,
  13, 14, 15, 16,
]);
const MATCH_LENGTH_BITS = memory.data<u8>([
  0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1,
  1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
]);
const OFFSET_BITS = memory.data<u8>([
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
  27, 28, 29, 30, 31,
]);
const LITERAL_LENGTH_SHARES = memory.data<i16>([
  4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1,
  -1, -1, -1, -1,
]);
const MATCH_LENGTH_SHARES = memory.data<i16>([
  1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
  1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1,
]);
const OFFSET_SHARES = memory.data<i16>([
  1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1,
]);

const literalLengths = codeAt(memory.data(i32(CODE_BYTES), 8), 0, 36, LITERAL_LENGTH_BITS);
const matchLengths = codeAt(memory.data(i32(CODE_BYTES), 8), 3, 53, MATCH_LENGTH_BITS);
const offsets = codeAt(memory.data(i32(CODE_BYTES), 8), 1, 32, OFFSET_BITS);

const LITERALS = memory.data(LARGEST_BLOCK + 16, 16);
let literalCount: usize;
let hasHuffmanCode: bool;
/** The last three distances, which a sequence can name more briefly. */
let latest: usize;
let second: usize;
let third: usize;

/** Fills `LITERALS` from the first section of a block, and returns where that ends. */
function readLiterals(from: usize, end: usize): usize {
  const kind = bitsAt(from, 0, 2);
  const format = i32(bitsAt(from, 2, 2));
  if (kind < CODED) {
    const isShort = (format & 1) === 0;
    literalCount = isShort ? bitsAt(from, 3, 5) : bitsAt(from, 4, 8 + 4 * format);
    from += isShort ? 1 : 2 + (format >> 1);
    const stop = from + (kind === RAW ? literalCount : 1);
    demand(literalCount <= usize(LARGEST_BLOCK) && stop <= end);
    if (kind === RAW) memory.copy(LITERALS, from, literalCount);
    else memory.fill(LITERALS, load<u8>(from), literalCount);
    return stop;
  }
  const bits = max(10, 6 + 4 * format);
  literalCount = bitsAt(from, 4, bits);
  let streams = from + (4 + 2 * bits) / 8;
  const stop = streams + bitsAt(from, 4 + bits, bits);
  demand(literalCount <= usize(LARGEST_BLOCK) && stop <= end && (kind === CODED || hasHuffmanCode));
  if (kind === CODED) streams = readHuffmanCode(streams);
  hasHuffmanCode = true;
  decodeHuffman(streams, stop, format === 0 ? 1 : 4, LITERALS, i32(literalCount));
  return stop;
}

/** `shares`, `symbols` and `accuracy` are the default code's. Returns where the description ends. */
function chooseCode(
  code: Code,
  mode: u32,
  from: usize,
  shares: usize,
  symbols: i32,
  accuracy: i32,
): usize {
  if (mode === CODED) return readCode(code, from, accuracy + 3);
  if (mode === RAW) buildCode(code, shares, symbols, accuracy);
  if (mode === REPEATED) buildConstant(code, load<u8>(from++));
  demand(mode !== CODED_AS_BEFORE || code.accuracy >= 0);
  return from;
}

/** An offset above 3 is a new distance. The others choose among the recent ones. */
function distanceOf(offset: usize, literals: usize): usize {
  const choice = offset - usize(literals !== 0);
  if (choice === 0) return latest;
  const distance =
    offset > 3 ? offset - 3 : choice === 1 ? second : choice === 2 ? third : latest - 1;
  if (choice !== 1) third = second;
  second = latest;
  latest = distance;
  return distance;
}

/** A block is literals, then sequences that each take some of them and copy some earlier output. */
function unpackBlock(from: usize, end: usize, start: usize, to: usize, limit: usize): usize {
  from = readLiterals(from, end);
  let literal = LITERALS;
  const literalsEnd = LITERALS + literalCount;
  let count = i32(load<u8>(from++));
  if (count === 255) {
    count = 0x7f00 + load<u16>(from);
    from += 2;
  } else if (count >= 128) count = ((count - 128) << 8) + load<u8>(from++);

  if (count > 0) {
    const modes = from++;
    from = chooseCode(literalLengths, bitsAt(modes, 6, 2), from, LITERAL_LENGTH_SHARES, 36, 6);
    from = chooseCode(offsets, bitsAt(modes, 4, 2), from, OFFSET_SHARES, 29, 5);
    from = chooseCode(matchLengths, bitsAt(modes, 2, 2), from, MATCH_LENGTH_SHARES, 53, 6);
    let position = lastPosition(from, end) - literalLengths.accuracy;
    let literalState = stateOf(literalLengths, bitsAt(from, position, literalLengths.accuracy));
    position -= offsets.accuracy;
    let offsetState = stateOf(offsets, bitsAt(from, position, offsets.accuracy));
    position -= matchLengths.accuracy;
    let matchState = stateOf(matchLengths, bitsAt(from, position, matchLengths.accuracy));
    while (true) {
      position -= offsetState.extraBits;
      const offset = offsetState.base + bitsAt(from, position, offsetState.extraBits);
      position -= matchState.extraBits;
      const length = usize(matchState.base + bitsAt(from, position, matchState.extraBits));
      position -= literalState.extraBits;
      const literals = usize(literalState.base + bitsAt(from, position, literalState.extraBits));
      const distance = inline.always(distanceOf(offset, literals));

      demand(position >= 0 && literals <= literalsEnd - literal && literals + length <= limit - to);
      inline.always(copyBytes(to, literal, literals));
      literal += literals;
      to += literals;
      demand(distance - 1 < to - start);
      inline.always(copyMatch(to, distance, length));
      to += length;
      if (--count === 0) break;

      position -= literalState.nextBits;
      literalState = stateOf(
        literalLengths,
        literalState.next + bitsAt(from, position, literalState.nextBits),
      );
      position -= matchState.nextBits;
      matchState = stateOf(
        matchLengths,
        matchState.next + bitsAt(from, position, matchState.nextBits),
      );
      position -= offsetState.nextBits;
      offsetState = stateOf(
        offsets,
        offsetState.next + bitsAt(from, position, offsetState.nextBits),
      );
    }
    demand(position === 0);
  }
  const rest = literalsEnd - literal;
  demand(rest <= limit - to);
  memory.copy(to, literal, rest);
  return to + rest;
}

export function unpackZstd(from: usize, end: usize, to: usize, limit: usize): void {
  while (from < end) {
    if ((load<u32>(from) & ~15) === SKIPPABLE_MAGIC) {
      demand(usize(load<u32>(from, 4)) < end - from);
      from += 8 + load<u32>(from, 4);
      continue;
    }
    const descriptor = from + 4;
    demand(load<u32>(from) === MAGIC && bitsAt(descriptor, 0, 2) === 0);
    // The window's size and the content's are passed over, since all output stays in reach.
    const sizeFormat = bitsAt(descriptor, 6, 2);
    from =
      descriptor + 1 + (sizeFormat === 0 ? 1 : (1 << sizeFormat) + 1 - bitsAt(descriptor, 5, 1));
    latest = 1;
    second = 4;
    third = 8;
    hasHuffmanCode = false;
    literalLengths.accuracy = matchLengths.accuracy = offsets.accuracy = -1;

    const start = to;
    for (let isLast = false; !isLast; ) {
      isLast = bitsAt(from, 0, 1) === 1;
      const kind = bitsAt(from, 1, 2);
      const size = usize(bitsAt(from, 3, 21));
      from += 3;
      const stop = from + (kind === REPEATED ? 1 : size);
      demand(stop <= end && (kind === CODED || (kind < CODED && size <= limit - to)));
      if (kind === RAW) memory.copy(to, from, size);
      if (kind === REPEATED) memory.fill(to, load<u8>(from), size);
      to = kind === CODED ? unpackBlock(from, stop, start, to, limit) : to + size;
      from = stop;
    }
    from += 4 * bitsAt(descriptor, 2, 1);
  }
  demand(to === limit);
}
