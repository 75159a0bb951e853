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

/**
 * Makes eight walks at once: of a group's rows through one tree, or of one row through eight trees.
 * The strides say how far apart their roots, their rows in the group and their sums are.
 */
function walkAbreast(
  roots: usize,
  rootStride: u32,
  group: usize,
  rowStride: i32,
  sums: usize,
  sumStride: u32,
  withSets: bool,
): void {
  const sureSteps = load<i32>(roots, 4);
  let a = load<usize>(roots);
  let b = load<usize>(roots + rootStride);
  let c = load<usize>(roots + 2 * rootStride);
  let d = load<usize>(roots + 3 * rootStride);
  let e = load<usize>(roots + 4 * rootStride);
  let f = load<usize>(roots + 5 * rootStride);
  let g = load<usize>(roots + 6 * rootStride);
  let h = load<usize>(roots + 7 * rootStride);
  for (
    let steps = 0;
    steps < sureSteps ||
    (wayOn(a) | wayOn(b) | wayOn(c) | wayOn(d) | wayOn(e) | wayOn(f) | wayOn(g) | wayOn(h)) !== 0;
    steps++
  ) {
    a = inline.always(step(a, group, 0, withSets));
    b = inline.always(step(b, group, rowStride, withSets));
    c = inline.always(step(c, group, 2 * rowStride, withSets));
    d = inline.always(step(d, group, 3 * rowStride, withSets));
    e = inline.always(step(e, group, 4 * rowStride, withSets));
    f = inline.always(step(f, group, 5 * rowStride, withSets));
    g = inline.always(step(g, group, 6 * rowStride, withSets));
    h = inline.always(step(h, group, 7 * rowStride, withSets));
  }
  inline.always(addLeaf(a, sums));
  inline.always(addLeaf(b, sums + sumStride));
  inline.always(addLeaf(c, sums + 2 * sumStride));
  inline.always(addLeaf(d, sums + 3 * sumStride));
  inline.always(addLeaf(e, sums + 4 * sumStride));
  inline.always(addLeaf(f, sums + 5 * sumStride));
  inline.always(addLeaf(g, sums + 6 * sumStride));
  inline.always(addLeaf(h, sums + 7 * sumStride));
}

/** For a row that fills no group. `cells` is its place in the first slot. */
function walkAlone(roots: usize, end: usize, cells: usize, sums: usize): void {
  for (; roots + GROUP_ROWS * ROOT_BYTES <= end; roots += GROUP_ROWS * ROOT_BYTES)
    inline.always(walkAbreast(roots, ROOT_BYTES, cells, 0, sums, 0, true));
  for (; roots < end; roots += ROOT_BYTES) {
    let node = load<usize>(roots);
    while (!isLeaf(node)) node = step(node, cells, 0, true);
    addLeaf(node, sums);
  }
}

/** Takes whole groups of rows through one tree. */
export function walkTree(
  root: usize,
  withSets: bool,
  rows: usize,
  rowCount: i32,
  rowBytes: u32,
  sums: usize,
  sumBytes: u32,
): void {
  for (let first = 0; first < rowCount; first += GROUP_ROWS) {
    const group = rows + first * rowBytes;
    const groupSums = sums + first * sumBytes;
    if (withSets) inline.always(walkAbreast(root, 0, group, 1, groupSums, sumBytes, true));
    else inline.always(walkAbreast(root, 0, group, 1, groupSums, sumBytes, false));
  }
}

/** Adds to each row's sums the leaf that it reaches in each tree, in the trees' order. */
export function walkTrees(
  roots: usize,
  treeCount: i32,
  withSets: bool,
  rows: usize,
  rowCount: i32,
  rowBytes: u32,
  sums: usize,
  sumBytes: u32,
): void {
  const grouped = rowCount - (rowCount % GROUP_ROWS);
  const end = roots + treeCount * ROOT_BYTES;
  for (let root = roots; root < end && grouped > 0; root += ROOT_BYTES)
    walkTree(root, withSets, rows, grouped, rowBytes, sums, sumBytes);
  for (let row = grouped; row < rowCount; row++)
    walkAlone(roots, end, rows + grouped * rowBytes + (row - grouped) * 8, sums + row * sumBytes);
}
