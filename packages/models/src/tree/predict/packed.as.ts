// Trees as `pack-trees.ts` lays them out. A node is 16 bytes:
//   split: its threshold (f64) or its set's address and size in bits; its slot's offset; its left child
//   leaf:  its entries' address, in a NaN; 0; its own address
// No value exceeds NaN, so a walk that has reached its leaf stays there with no test.
// Rows come in groups of eight, and a slot holds one column's value for each row of the group.

export const NODE_BYTES = 16;
/** Rows that walk a tree together, so that one's wait for memory hides behind the others. */
export const GROUP_ROWS = 8;
const SLOT_BYTES = GROUP_ROWS * 8;
/** An entry is its value (f64), its output's offset (u32), and whether another follows (u32). */
export const ENTRY_BYTES = 16;

export const CATEGORICAL = 1;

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
    const size = f64(load<u32>(node, 4));
    if (!(value >= 0 && value < size)) return leftChild(node) + u32(value > 0) * NODE_BYTES;
    const category = i32(value);
    const word = load<u32>(load<usize>(node) + (category >> 5) * 4);
    return leftChild(node) + ((word >> category) & 1) * NODE_BYTES;
  }
  return leftChild(node) + u32(load<f64>(group + slot + member * 8) > load<f64>(node)) * NODE_BYTES;
}
