import {
  ENTRY_BYTES,
  firstEntry,
  GROUP_ROWS,
  hasNextEntry,
  isLeaf,
  leftChild,
  outputOffset,
  ROOT_BYTES,
  step,
} from "./packed.as";

function addLeaf(leaf: usize, sums: usize): void {
  let entry = firstEntry(leaf);
  for (let more = true; more; entry += ENTRY_BYTES) {
    const sum = sums + outputOffset(entry);
    store<f64>(sum, load<f64>(sum) + load<f64>(entry));
    more = hasNextEntry(entry);
  }
}

/** Zero for a leaf. */
function wayOn(node: usize): usize {
  return leftChild(node) ^ node;
}

function walkAbreast(
  root: usize,
  sureSteps: i32,
  group: usize,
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
  let g = root;
  let h = root;
  for (
    let steps = 0;
    steps < sureSteps ||
    (wayOn(a) | wayOn(b) | wayOn(c) | wayOn(d) | wayOn(e) | wayOn(f) | wayOn(g) | wayOn(h)) !== 0;
    steps++
  ) {
    a = inline.always(step(a, group, 0, withSets));
    b = inline.always(step(b, group, 1, withSets));
    c = inline.always(step(c, group, 2, withSets));
    d = inline.always(step(d, group, 3, withSets));
    e = inline.always(step(e, group, 4, withSets));
    f = inline.always(step(f, group, 5, withSets));
    g = inline.always(step(g, group, 6, withSets));
    h = inline.always(step(h, group, 7, withSets));
  }
  inline.always(addLeaf(a, sums));
  inline.always(addLeaf(b, sums + sumBytes));
  inline.always(addLeaf(c, sums + 2 * sumBytes));
  inline.always(addLeaf(d, sums + 3 * sumBytes));
  inline.always(addLeaf(e, sums + 4 * sumBytes));
  inline.always(addLeaf(f, sums + 5 * sumBytes));
  inline.always(addLeaf(g, sums + 6 * sumBytes));
  inline.always(addLeaf(h, sums + 7 * sumBytes));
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
    const root = load<usize>(roots + tree * ROOT_BYTES);
    const sureSteps = load<i32>(roots + tree * ROOT_BYTES, 4);
    let first = 0;
    for (; first + GROUP_ROWS <= rowCount; first += GROUP_ROWS) {
      const group = rows + first * rowBytes;
      const groupSums = sums + first * sumBytes;
      if (withSets) inline.always(walkAbreast(root, sureSteps, group, groupSums, sumBytes, true));
      else inline.always(walkAbreast(root, sureSteps, group, groupSums, sumBytes, false));
    }
    for (let member = 0; first + member < rowCount; member++) {
      let node = root;
      while (!isLeaf(node))
        node = inline.always(step(node, rows + first * rowBytes, member, withSets));
      inline.always(addLeaf(node, sums + (first + member) * sumBytes));
    }
  }
}
