// How kernels write a node. `tree.ts` describes the format.
const NODE_BYTES = 8;

export function writeSplit(
  nodes: usize,
  node: i32,
  feature: i32,
  missingRight: bool,
  categorical: bool,
  leftChild: i32,
): void {
  store<i32>(
    nodes + node * NODE_BYTES,
    (feature << 2) | (i32(categorical) << 1) | i32(missingRight),
  );
  store<i32>(nodes + node * NODE_BYTES, leftChild, 4);
}

export function writeLeaf(nodes: usize, node: i32, firstEntry: i32, entryCount: i32): void {
  store<i32>(nodes + node * NODE_BYTES, -entryCount);
  store<i32>(nodes + node * NODE_BYTES, firstEntry, 4);
}
