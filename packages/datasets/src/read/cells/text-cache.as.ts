// Remembers the value that a text stands for, so that the host sees each distinct text about once.
// It has a fixed size, and what does not fit is simply not found.

/** Beyond this many collisions a text is given up, so that no file is slow. */
const MOST_PROBES = 16;
const MULTIPLIER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** The text follows it, in whole words that are padded with zeros. */
@unmanaged
export class Entry {
  value: f64;
  column: u32;
  length: u32;
}

/** Open addressing. Each slot is the address of an entry, or 0. */
let slots: usize;
let slotMask: u32;
let nextEntry: usize;
let entriesEnd: usize;
let entriesLeft: i32;
/** Where the text that was last not found belongs, or 0. */
let freeSlot: usize;

/** Starts an empty cache in `bytes` of memory, for at most `entries` texts, which is a power of 2. */
export function startCache(address: usize, bytes: usize, entries: i32): void {
  slots = address;
  slotMask = 2 * entries - 1;
  nextEntry = address + 8 * entries;
  entriesEnd = address + bytes;
  entriesLeft = entries;
  memory.fill(slots, 0, nextEntry - slots);
}

/** The up to 8 bytes that are left of a text. */
function wordAt(at: usize, left: u32): u64 {
  return load<u64>(at) & select<u64>(u64.MAX_VALUE, (u64(1) << (8 * left)) - 1, left >= 8);
}

/** The address of the text's entry, or 0. */
export function findText(column: u32, text: usize, length: u32): usize {
  let hash = u64(column) * MULTIPLIER;
  for (let i: u32 = 0; i < length; i += 8)
    hash = (rotl(hash, 32) ^ inline.always(wordAt(text + i, length - i))) * MULTIPLIER;
  const home = u32(((hash ^ (hash >> 32)) * MULTIPLIER) >> 40);
  for (let probe = 0; probe < MOST_PROBES; probe++) {
    const slot = slots + 4 * ((home + probe) & slotMask);
    const address = load<usize>(slot);
    if (address === 0) {
      freeSlot = slot;
      return 0;
    }
    const entry = changetype<Entry>(address);
    if (entry.length !== length || entry.column !== column) continue;
    let i: u32 = 0;
    while (
      i < length &&
      load<u64>(address + i, offsetof<Entry>()) === inline.always(wordAt(text + i, length - i))
    )
      i += 8;
    if (i >= length) return address;
  }
  freeSlot = 0;
  return 0;
}

/** Adds the text that was last not found. False if there is no room for it. */
export function addText(column: u32, text: usize, length: u32, value: f64): bool {
  const bytes = offsetof<Entry>() + ((length + 7) & ~7);
  if (freeSlot === 0 || entriesLeft === 0 || bytes > entriesEnd - nextEntry) return false;
  const entry = changetype<Entry>(nextEntry);
  entry.value = value;
  entry.column = column;
  entry.length = length;
  for (let i: u32 = 0; i < length; i += 8)
    store<u64>(nextEntry + i, wordAt(text + i, length - i), offsetof<Entry>());
  store<usize>(freeSlot, nextEntry);
  nextEntry += bytes;
  entriesLeft--;
  return true;
}
