// Turns trees of the flat format into those that `packed.as.ts` describes, one after another.
import { SET_WORDS } from "../format/category-set.as";
import { CATEGORICAL, ENTRY_BYTES, NODE_BYTES, ROOT_BYTES, SLOT_BYTES, slotAt } from "./packed.as";

const NAN_BITS: u64 = 0x7ff8000000000000;
const MOST_SURE_STEPS: f64 = 32;

let nextRoot: usize = 0;
let nextNode: usize = 0;
let nextEntry: usize = 0;
let slotCount = 0;

export function startPacking(roots: usize, nodes: usize, entries: usize): void {
  nextRoot = roots;
  nextNode = nodes;
  nextEntry = entries;
  slotCount = 0;
}

/** Gives the address of the first. */
export function packEntries(outputs: usize, values: usize, count: i32): usize {
  const first = nextEntry;
  for (let entry = 0; entry < count; entry++, nextEntry += ENTRY_BYTES) {
    store<f64>(nextEntry, load<f64>(values + entry * 8));
    store<u32>(nextEntry, load<u32>(outputs + entry * 4) * 8, 8);
    store<u32>(nextEntry, 1, 12);
  }
  return first;
}

/**
 * Gives the number of slots so far. `slotByKey` starts as zeros, and has a slot's number plus 1 for
 * each key. With no missing values, one slot serves a column whichever way they go.
 */
export function packNodes(
  nodes: usize,
  thresholds: usize,
  covers: usize,
  count: i32,
  entries: usize,
  sets: usize,
  setWords: i32,
  slots: usize,
  slotByKey: usize,
  mayHaveMissing: bool,
): i32 {
  const root = nextNode;
  // Each row counts once at every split on its path.
  let weightedDepth: f64 = 0;
  let node = root;
  for (let at = 0; at < count * 8; at += 8, node += NODE_BYTES) {
    const kind = load<i32>(nodes + at);
    const link = load<i32>(nodes + at, 4);
    if (kind < 0) {
      const first = entries + link * ENTRY_BYTES;
      store<u64>(node, NAN_BITS | first);
      store<u64>(node, u64(node) << 32, 8);
      store<u32>(first - kind * ENTRY_BYTES - 4, 0);
      continue;
    }
    weightedDepth += load<f64>(covers + at);
    const key = kind & ~i32(!mayHaveMissing);
    let slot = load<i32>(slotByKey + key * 4) - 1;
    if (slot < 0) {
      slot = slotCount++;
      store<i32>(slotByKey + key * 4, slotCount);
      slotAt(slots, slot).key = key;
      slotAt(slots, slot).splitCount = 0;
    }
    slotAt(slots, slot).splitCount++;
    const threshold = load<f64>(thresholds + at);
    store<f64>(node, threshold);
    if (kind & 2) {
      const firstWord = i32(threshold) * SET_WORDS;
      store<usize>(node, sets + firstWord * 4);
      store<u32>(node, (setWords - firstWord) * 32, 4);
    }
    store<u32>(node, slot * SLOT_BYTES + (kind & 2 ? CATEGORICAL : 0), 8);
    store<usize>(node, root + link * NODE_BYTES, 12);
  }
  store<usize>(nextRoot, root);
  // A file's covers may be anything, and a step too many is harmless.
  store<i32>(nextRoot, i32(min(ceil(weightedDepth / load<f64>(covers)), MOST_SURE_STEPS)), 4);
  nextRoot += ROOT_BYTES;
  store<usize>(nextRoot, node);
  nextNode = node;
  return slotCount;
}
