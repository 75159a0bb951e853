// Zstandard's Huffman codes, for literal bytes (RFC 8878, section 4.2).
import { demand } from "../demand.as";
import { bitsAt, CODE_BYTES, codeAt, highestBit, lastPosition, readCode, stateOf } from "./fse.as";

const LONGEST_CODE = 11;
/** So many codes fit in one load from the stream. */
const CODES_AT_ONCE = 5;
const WINDOW_BITS = 56;
const WEIGHT_ACCURACY = 6;
/** A first byte above this counts weights of four bits. Any other is the size of coded ones. */
const PLAIN_WEIGHTS = 127;

/** A byte for each symbol. A weight greater by 1 is a code shorter by 1, and 0 is no code. */
const WEIGHTS = memory.data(256 + 2);
/** For every value of the next bits, the symbol and the length of its code. */
const TABLE = memory.data(2 << LONGEST_CODE, 2);
const STARTS = memory.data(4 * (LONGEST_CODE + 2), 4);
/** For each of up to four streams, the position that it has reached and the one where it ends. */
const STREAMS = memory.data(4 * 8, 4);
const weightCode = codeAt(memory.data(i32(CODE_BYTES), 8), 0, LONGEST_CODE + 1, memory.data(16));

/** Two states take turns until the stream runs out. Returns the number of weights. */
function decodeWeights(from: usize, end: usize): i32 {
  const stream = readCode(weightCode, from, WEIGHT_ACCURACY);
  const accuracy = weightCode.accuracy;
  let position = lastPosition(stream, end) - 2 * accuracy;
  let state = stateOf(weightCode, bitsAt(stream, position + accuracy, accuracy));
  let other = stateOf(weightCode, bitsAt(stream, position, accuracy));
  let count = 0;
  while (position >= 0) {
    demand(count < 254);
    store<u8>(WEIGHTS + count++, state.base);
    position -= state.nextBits;
    const next = stateOf(weightCode, state.next + bitsAt(stream, position, state.nextBits));
    state = other;
    other = next;
  }
  store<u8>(WEIGHTS + count, state.base);
  return count + 1;
}

/** The last symbol's weight is not written: it is what brings the sum to a power of 2. */
function buildTable(written: i32): void {
  let sum = 0;
  for (let i = 0; i < written; i++) sum += (1 << load<u8>(WEIGHTS + i)) >> 1;
  const longest = highestBit(sum) + 1;
  const rest = (1 << longest) - sum;
  demand(sum > 0 && longest <= LONGEST_CODE && popcnt(rest) === 1);
  store<u8>(WEIGHTS + written, highestBit(rest) + 1);

  const scale = LONGEST_CODE - longest;
  memory.fill(STARTS, 0, 4 * (LONGEST_CODE + 2));
  for (let symbol = 0; symbol <= written; symbol++) {
    const weight = i32(load<u8>(WEIGHTS + symbol));
    const following = STARTS + 4 * (weight + 1);
    store<i32>(following, load<i32>(following) + (((1 << weight) >> 1) << scale));
  }
  for (let at = STARTS; at < STARTS + 4 * LONGEST_CODE; at += 4)
    store<i32>(at, load<i32>(at) + load<i32>(at, 4), 4);
  for (let symbol = 0; symbol <= written; symbol++) {
    const weight = i32(load<u8>(WEIGHTS + symbol));
    const start = load<i32>(STARTS + 4 * weight);
    const end = start + (((1 << weight) >> 1) << scale);
    for (let i = start; i < end; i++)
      store<u16>(TABLE + 2 * i, symbol | ((longest + 1 - weight) << 8));
    store<i32>(STARTS + 4 * weight, end);
  }
}

/** Takes the code that is described at `from` for the streams to come, and returns where they start. */
export function readHuffmanCode(from: usize): usize {
  const header = i32(load<u8>(from++));
  if (header <= PLAIN_WEIGHTS) {
    buildTable(decodeWeights(from, from + header));
    return from + header;
  }
  const count = header - PLAIN_WEIGHTS;
  for (let i = 0; i < count; i++) store<u8>(WEIGHTS + i, bitsAt(from, 4 * (i ^ 1), 4));
  buildTable(count);
  return from + ((count + 1) >> 1);
}

function decodeFew(base: usize, stream: usize, to: usize, count: i32): void {
  let position = load<i32>(stream);
  const lowest = position - WINDOW_BITS;
  let bits = (load<u64>(base + usize(lowest >> 3)) >> u64(lowest & 7)) << (64 - WINDOW_BITS);
  for (let i = 0; i < count; i++) {
    const entry = i32(load<u16>(TABLE + 2 * usize(bits >> (64 - LONGEST_CODE))));
    store<u8>(to + i, entry);
    bits <<= u64(entry >> 8);
    position -= entry >> 8;
  }
  store<i32>(stream, position);
}

/** Decodes `count` bytes from one stream, or from four whose sizes come first. */
export function decodeHuffman(from: usize, end: usize, streams: i32, to: usize, count: i32): void {
  const share = (count + streams - 1) / streams;
  const lastShare = count - (streams - 1) * share;
  let start = from + 2 * (streams - 1);
  for (let i = 0; i < streams; i++) {
    const stop = i === streams - 1 ? end : start + load<u16>(from + 2 * i);
    demand(start < stop && stop <= end && lastShare >= 0);
    store<i32>(STREAMS + 8 * i, lastPosition(from, stop));
    store<i32>(STREAMS + 8 * i, 8 * i32(start - from), 4);
    start = stop;
  }
  // The streams take turns, so that the processor works on them side by side.
  let done = 0;
  for (; done + CODES_AT_ONCE <= lastShare; done += CODES_AT_ONCE) {
    for (let i = 0; i < streams; i++)
      inline.always(decodeFew(from, STREAMS + 8 * i, to + i * share + done, CODES_AT_ONCE));
  }
  for (let i = 0; i < streams; i++) {
    const stream = STREAMS + 8 * i;
    const stop = min(count, (i + 1) * share);
    for (let at = i * share + done; at < stop; at++) decodeFew(from, stream, to + at, 1);
    demand(load<i32>(stream) === load<i32>(stream, 4));
  }
}
