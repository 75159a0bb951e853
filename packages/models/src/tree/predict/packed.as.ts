// Trees as `pack.as.ts` lays them out. A node is 16 bytes:
//   split: its threshold (f64) or its set's address and size in bits; its slot's offset; its left child
//   leaf:  its entries' address, in a NaN; 0; its own address
// No value exceeds NaN, so a walk that has reached its leaf stays there with no test.
// A root is its address, and the number of steps that a group of rows is almost sure to need.
// After the last comes the address at which the nodes end.
// Rows come in groups of eight, and a slot holds one column's value for each row of the group.

export const NODE_BYTES = 16;
export const ROOT_BYTES = 8;
/** Rows that walk a tree together, so that one's wait for memory hides behind the others. */
export const GROUP_ROWS = 8;
export const SLOT_BYTES = GROUP_ROWS * 8;
/** An entry is its value (f64), its output's offset (u32), and whether another follows (u32). */
export const ENTRY_BYTES = 16;

export const CATEGORICAL = 1;

/** A column as some splits read it. Columns that no split reads have none. */
@unmanaged
export class Slot {
  /** `feature << 2 | categorical << 1 | missingRight`, as in a split of the flat format. */
  key: i32;
  splitCount: i32;
  /** For a sweep: its distinct thresholds, sorted; how many they or its categories are; its planes. */
  thresholds: usize;
  rankCount: i32;
  firstPlane: i32;
}

export const SLOT_RECORD_BYTES: i32 = offsetof<Slot>();

export function slotAt(slots: usize, index: i32): Slot {
  return changetype<Slot>(slots + index * SLOT_RECORD_BYTES);
}

export function hasSet(split: usize): bool {
  return (load<u32>(split, 8) & CATEGORICAL) !== 0;
}

/** In bits, as far as the end of its tree's sets. */
export function setSize(split: usize): u32 {
  return load<u32>(split, 4);
}

export function slotOf(split: usize): u32 {
  return load<u32>(split, 8) / SLOT_BYTES;
}

export function leftChild(node: usize): usize {
  return load<usize>(node, 12);
}

export function isLeaf(node: usize): bool {
  return leftChild(node) === node;
}

export function firstEntry(leaf: usize): usize {
  return load<usize>(leaf);
}

export function outputOffset(entry: usize): u32 {
  return load<u32>(entry, 8);
}

export function hasNextEntry(entry: usize): bool {
  return load<u32>(entry, 12) !== 0;
}

/** The child that a row goes to. A slot holds a missing value as NaN to send it left, or as infinity. */
export function step(node: usize, group: usize, member: i32, withSets: bool): usize {
  const slot = load<u32>(node, 8);
  if (withSets && slot & CATEGORICAL) {
    const value = load<f64>(group + slot - CATEGORICAL + member * 8);
    const size = f64(setSize(node));
    if (!(value >= 0 && value < size)) return leftChild(node) + u32(value > 0) * NODE_BYTES;
    const category = i32(value);
    const word = load<u32>(load<usize>(node) + (category >> 5) * 4);
    return leftChild(node) + ((word >> category) & 1) * NODE_BYTES;
  }
  const left = leftChild(node);
  const isAbove = load<f64>(group + slot + member * 8) > load<f64>(node);
  return select<usize>(left + NODE_BYTES, left, isAbove);
}

/** Replaces codes by their bins, in place. `Rows` describes the lookups. */
export function lookUpCodes(
  table: usize,
  rowBytes: u32,
  colBytes: u32,
  rowCount: i32,
  lookups: usize,
  end: usize,
): void {
  while (lookups < end) {
    const size = load<f64>(lookups, 8);
    let cell = table + i32(load<f64>(lookups)) * colBytes;
    for (let row = 0; row < rowCount; row++, cell += rowBytes) {
      const code = load<f64>(cell);
      if (code >= 0 && code < size) store<f64>(cell, load<f64>(lookups + i32(code) * 8, 16));
    }
    lookups += 16 + i32(size) * 8;
  }
}

/** Lays out rows of a table in groups. */
export function fillSlots(
  table: usize,
  rowBytes: u32,
  colBytes: u32,
  rowCount: i32,
  slots: usize,
  slotCount: i32,
  target: usize,
): void {
  for (let first = 0; first < rowCount; first += GROUP_ROWS) {
    const members = min(GROUP_ROWS, rowCount - first);
    for (let slot = 0; slot < slotCount; slot++, target += SLOT_BYTES) {
      const key = slotAt(slots, slot).key;
      const missing = f64x2.splat(key & 1 ? Infinity : NaN);
      let cell = table + first * rowBytes + (key >> 2) * colBytes;
      for (let member = 0; member < members; member += 2, cell += 2 * rowBytes) {
        const pair = v128.load64_lane(cell + rowBytes, v128.load64_zero(cell), 1);
        v128.store(target + member * 8, v128.bitselect(pair, missing, f64x2.eq(pair, pair)));
      }
    }
  }
}
