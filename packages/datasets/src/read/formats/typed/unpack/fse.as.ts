// Zstandard's finite state entropy codes (RFC 8878, section 4.1).
import { demand } from "../demand.as";

const MOST_SYMBOLS = 64;
const MOST_STATES = 512;

/** A state stands for a number: `base`, plus so many further bits of the stream. */
@unmanaged
export class State {
  base: u32;
  /** The next state is this, plus `nextBits` bits of the stream. */
  next: u16;
  nextBits: u8;
  extraBits: u8;
}

/** A code for one kind of number. Its states follow it in memory. */
@unmanaged
export class Code {
  /** The number that symbol 0 stands for. Each symbol's numbers begin where the one before's end. */
  first: u32;
  symbols: i32;
  /** A byte for each symbol. */
  extraBits: usize;
  /** It has 2 to this power states. It is -1 until a table has been given. */
  accuracy: i32;
}

export const CODE_BYTES = offsetof<Code>() + MOST_STATES * offsetof<State>();

/** A 16-bit share of the states for each symbol, with -1 for less than one. */
const SHARES = memory.data(2 * MOST_SYMBOLS, 2);
const COUNTERS = memory.data(2 * MOST_SYMBOLS, 2);
const BASES = memory.data(4 * MOST_SYMBOLS, 4);

export function codeAt(address: usize, first: u32, symbols: i32, extraBits: usize): Code {
  const code = changetype<Code>(address);
  code.first = first;
  code.symbols = symbols;
  code.extraBits = extraBits;
  return code;
}

export function stateOf(code: Code, index: u32): State {
  return changetype<State>(changetype<usize>(code) + offsetof<Code>() + index * offsetof<State>());
}

export function highestBit(value: u32): i32 {
  return 31 - clz(value);
}

/** At most 32 bits, from `position` bits into the stream. */
export function bitsAt(stream: usize, position: i32, count: i32): u32 {
  const bits = load<u64>(stream + usize(position >> 3)) >> u64(position & 7);
  return u32(bits & ((u64(1) << u64(count)) - 1));
}

/** Coded streams are read backwards, from below their highest set bit. */
export function lastPosition(stream: usize, end: usize): i32 {
  demand(end > stream && load<u8>(end - 1) !== 0);
  return 8 * i32(end - 1 - stream) + highestBit(load<u8>(end - 1));
}

/** Deals the states out to the symbols, by their shares. */
export function buildCode(code: Code, shares: usize, symbols: i32, accuracy: i32): void {
  const size: u32 = 1 << accuracy;
  let rare = size;
  for (let symbol = 0, base = code.first; symbol < symbols; symbol++) {
    const share = load<i16>(shares + 2 * symbol);
    if (share < 0) stateOf(code, --rare).base = symbol;
    store<u16>(COUNTERS + 2 * symbol, abs<i32>(share));
    store<u32>(BASES + 4 * symbol, base);
    base += u32(1) << load<u8>(code.extraBits + symbol);
  }
  const step = (size >> 1) + (size >> 3) + 3;
  for (let symbol = 0, index: u32 = 0; symbol < symbols; symbol++) {
    for (let left = i32(load<i16>(shares + 2 * symbol)); left > 0; left--) {
      stateOf(code, index).base = symbol;
      do index = (index + step) & (size - 1);
      while (index >= rare);
    }
  }
  for (let index: u32 = 0; index < size; index++) {
    const state = stateOf(code, index);
    const symbol = state.base;
    const counter = u32(load<u16>(COUNTERS + 2 * symbol));
    store<u16>(COUNTERS + 2 * symbol, counter + 1);
    const bits = accuracy - highestBit(counter);
    state.nextBits = u8(bits);
    state.next = u16((counter << bits) - size);
    state.base = load<u32>(BASES + 4 * symbol);
    state.extraBits = load<u8>(code.extraBits + symbol);
  }
  code.accuracy = accuracy;
}

/** A code whose one state is this symbol. */
export function buildConstant(code: Code, symbol: i32): void {
  demand(symbol < code.symbols);
  memory.fill(SHARES, 0, 2 * symbol);
  store<i16>(SHARES + 2 * symbol, 1);
  buildCode(code, SHARES, symbol + 1, 0);
}

/** Builds the code whose shares are written at `from`, and returns where they end. */
export function readCode(code: Code, from: usize, mostAccuracy: i32): usize {
  const accuracy = 5 + i32(bitsAt(from, 0, 4));
  demand(accuracy <= mostAccuracy);
  memory.fill(SHARES, 0, 2 * MOST_SYMBOLS);
  let position = 4;
  let symbol = 0;
  for (let left = 1 << accuracy; left > 0; ) {
    demand(symbol < code.symbols);
    // A share is at most what is left, and the small ones are written with one bit fewer.
    const bits = highestBit(left + 1);
    const small = (2 << bits) - 2 - left;
    let value = i32(bitsAt(from, position, bits));
    position += bits;
    if (value >= small && bitsAt(from, position++, 1)) value += (1 << bits) - small;
    const share = value - 1;
    store<i16>(SHARES + 2 * symbol++, share);
    left -= abs(share);
    for (let zeros = 3; share === 0 && zeros === 3; position += 2) {
      zeros = bitsAt(from, position, 2);
      symbol += zeros;
    }
  }
  buildCode(code, SHARES, symbol, accuracy);
  return from + usize((position + 7) >> 3);
}
