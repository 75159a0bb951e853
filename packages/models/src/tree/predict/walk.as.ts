import { ENTRY_BYTES, firstEntry, hasNextEntry, isLeaf, outputOffset, step } from "./packed.as";

/** Rows that walk a tree together, so that one's wait for memory hides behind the others. */
const ABREAST = 6;

function addLeaf(leaf: usize, sums: usize): void {
  let entry = firstEntry(leaf);
  for (let more = true; more; entry += ENTRY_BYTES) {
    const sum = sums + outputOffset(entry);
    store<f64>(sum, load<f64>(sum) + load<f64>(entry));
    more = hasNextEntry(entry);
  }
}

function walkAbreast(
  root: usize,
  row: usize,
  rowBytes: u32,
  sums: usize,
  sumBytes: u32,
  withSets: bool,
): void {
  let a = root;
  let b = root;
  let c = root;
  let d = root;
  let e = root;
  let f = root;
  // Nodes only move forward, so their sum stands still when all have reached a leaf.
  let before: usize;
  do {
    before = a + b + c + d + e + f;
    a = inline.always(step(a, row, withSets));
    b = inline.always(step(b, row + rowBytes, withSets));
    c = inline.always(step(c, row + 2 * rowBytes, withSets));
    d = inline.always(step(d, row + 3 * rowBytes, withSets));
    e = inline.always(step(e, row + 4 * rowBytes, withSets));
    f = inline.always(step(f, row + 5 * rowBytes, withSets));
  } while (a + b + c + d + e + f !== before);
  inline.always(addLeaf(a, sums));
  inline.always(addLeaf(b, sums + sumBytes));
  inline.always(addLeaf(c, sums + 2 * sumBytes));
  inline.always(addLeaf(d, sums + 3 * sumBytes));
  inline.always(addLeaf(e, sums + 4 * sumBytes));
  inline.always(addLeaf(f, sums + 5 * sumBytes));
}

/** Adds to each row's sums the leaf that it reaches in each tree, in the trees' order. */
export function addLeaves(
  roots: usize,
  treeCount: i32,
  withSets: bool,
  rows: usize,
  rowCount: i32,
  rowBytes: u32,
  sums: usize,
  sumBytes: u32,
): void {
  for (let tree = 0; tree < treeCount; tree++) {
    const root = load<usize>(roots + tree * 4);
    let i = 0;
    for (; i + ABREAST <= rowCount; i += ABREAST) {
      const row = rows + i * rowBytes;
      const rowSums = sums + i * sumBytes;
      if (withSets) inline.always(walkAbreast(root, row, rowBytes, rowSums, sumBytes, true));
      else inline.always(walkAbreast(root, row, rowBytes, rowSums, sumBytes, false));
    }
    for (; i < rowCount; i++) {
      let node = root;
      while (!isLeaf(node)) node = inline.always(step(node, rows + i * rowBytes, withSets));
      inline.always(addLeaf(node, sums + i * sumBytes));
    }
  }
}
