// A stable sort of 8-byte entries: a 32-bit payload, then a key of at most `KEY_BITS` bits.
export const ENTRY_BYTES = 8;
export const KEY_BITS = 26;

const INDEX_BITS = 32 - KEY_BITS;
const FEW_ENTRIES = 1 << INDEX_BITS;
const MAX_DIGIT_BITS = 11;

const fewEntries = memory.data(FEW_ENTRIES * ENTRY_BYTES, 16);
const fewKeys = memory.data(FEW_ENTRIES * 4, 16);
const digitStarts = memory.data(4 << MAX_DIGIT_BITS, 16);

export function entryOf(key: u32, payload: u32): u64 {
  return (u64(key) << 32) | u64(payload);
}

export function keyAt(entry: usize): u32 {
  return load<u32>(entry, 4);
}

export function payloadAt(entry: usize): u32 {
  return load<u32>(entry);
}

export function bitLength(value: u32): i32 {
  return 32 - clz(value);
}

/** An entry's place is the number of smaller keys. Counting them has no branch to mispredict. */
function sortFew(entries: usize, count: i32): void {
  for (let i = 0; i < count; i++) {
    const entry = entries + i * ENTRY_BYTES;
    store<u64>(fewEntries + i * ENTRY_BYTES, load<u64>(entry));
    // The index makes keys distinct, and the flipped top bit lets a signed comparison order them.
    store<u32>(fewKeys + i * 4, ((keyAt(entry) << INDEX_BITS) | i) ^ 0x80000000);
  }
  const keysEnd = fewKeys + count * 4;
  for (let i = 0; i < count; i += 4) {
    let keys = v128.load32_splat(fewKeys + i * 4);
    keys = v128.load32_lane(fewKeys + i * 4, keys, 1, 4);
    keys = v128.load32_lane(fewKeys + i * 4, keys, 2, 8);
    keys = v128.load32_lane(fewKeys + i * 4, keys, 3, 12);
    let places = i32x4.splat(0);
    for (let other = fewKeys; other < keysEnd; other += 4) {
      places = i32x4.sub(places, i32x4.gt_s(keys, v128.load32_splat(other)));
    }
    const held = fewEntries + i * ENTRY_BYTES;
    places = i32x4.shl(places, 3);
    store<u64>(entries + i32x4.extract_lane(places, 0), load<u64>(held));
    if (i + 1 < count) store<u64>(entries + i32x4.extract_lane(places, 1), load<u64>(held, 8));
    if (i + 2 < count) store<u64>(entries + i32x4.extract_lane(places, 2), load<u64>(held, 16));
    if (i + 3 < count) store<u64>(entries + i32x4.extract_lane(places, 3), load<u64>(held, 24));
  }
}

function sortByDigit(from: usize, to: usize, count: i32, shift: i32, digitBits: i32): void {
  const mask = (1 << digitBits) - 1;
  const end = from + count * ENTRY_BYTES;
  memory.fill(digitStarts, 0, 4 << digitBits);
  for (let entry = from; entry < end; entry += ENTRY_BYTES) {
    const slot = ((keyAt(entry) >> shift) & mask) << 2;
    store<u32>(slot, load<u32>(slot, digitStarts) + ENTRY_BYTES, digitStarts);
  }
  for (let slot = 0, start = to; slot <= mask << 2; slot += 4) {
    const bytes = load<u32>(slot, digitStarts);
    store<usize>(slot, start, digitStarts);
    start += bytes;
  }
  for (let entry = from; entry < end; entry += ENTRY_BYTES) {
    const slot = ((keyAt(entry) >> shift) & mask) << 2;
    const target = load<usize>(slot, digitStarts);
    store<usize>(slot, target + ENTRY_BYTES, digitStarts);
    store<u64>(target, load<u64>(entry));
  }
}

/** Sorts in place by keys that differ in their low `bits` only. `spare` has room for a copy. */
export function sortEntries(entries: usize, count: i32, bits: i32, spare: usize): void {
  if (count <= FEW_ENTRIES) {
    sortFew(entries, count);
    return;
  }
  const widest = min(MAX_DIGIT_BITS, bitLength(count));
  const passes = (bits + widest - 1) / widest;
  let from = entries;
  for (let pass = 0; pass < passes; pass++) {
    const digitBits = (bits + passes - 1) / passes;
    const to = from === entries ? spare : entries;
    sortByDigit(from, to, count, pass * digitBits, digitBits);
    from = to;
  }
  if (from !== entries) memory.copy(entries, from, count * ENTRY_BYTES);
}
