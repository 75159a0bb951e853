// A sweep tests every split of a small tree on 16 rows at once, which is quicker than walking it.
//
// A tree's leaves are numbered from left to right, and each row starts at leaf 0. A step stands for
// a split: the rows that are at its first leaf, and pass its test, jump over its left child's leaves.
// After the steps, parents first, each row is at its own leaf.
//
// Each level has twice the splits of the last, so a large tree is swept only at the top. From there each
// row descends by itself through `Node`s, of which the first are the top's leaves.
//
// Tests read bytes. A value becomes its rank among its slot's thresholds, or stays its category.
// A plane holds a window of 256 ranks for each row, and a rank outside it is clamped.

export const BLOCK_ROWS = 128;
/** The thresholds that one plane tells apart, as bytes from -128 to 126. */
export const PLANE_THRESHOLDS = 255;
/** The categories that one step can test, which its plane has from -64 to 63. */
export const STEP_CATEGORIES = 128;

/** A tree's values lie on the next 8-byte boundary, so that none straddles two cache lines. */
export function valuesOf(tree: SweptTree): usize {
  return (changetype<usize>(tree) + offsetof<SweptTree>() + 7) & ~7;
}

/** It is followed by a value for each leaf or `Node`, by those `Node`s, and by its `Step`s. */
@unmanaged
export class SweptTree {
  /** The levels below the top. */
  levelCount: i32;
  /** Eight times the output that it adds to. */
  output: i32;
  nodes: usize;
  steps: usize;
  end: usize;
}

@unmanaged
export class Step {
  /** Where its plane starts among the planes. */
  plane: i32;
  firstLeaf: i32;
  jump: i32;
  /** A row passes if its byte is above this, unless there is a set. */
  threshold: i32;
  /** The address of a bit for each category that passes, or 0. */
  set: usize;
}

@unmanaged
export class Node {
  plane: i32;
  /** 256 times the left child, plus so much that a byte above the threshold carries into that. */
  exit: i32;
}
