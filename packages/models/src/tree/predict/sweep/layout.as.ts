// A sweep tests every split of a small tree on 16 rows at once, which is quicker than walking it.
//
// A tree's leaves are numbered from left to right, and each row starts at leaf 0. A step stands for
// a split: the rows that are at its first leaf, and pass its test, jump over its left child's leaves.
// After the steps, parents first, each row is at its own leaf.
//
// Each level has twice the splits of the last, so a large tree is swept only at the top. From there each
// row descends by itself through `Node`s, of which the first are the top's leaves.
//
// Tests read bytes. A value becomes its rank among its column's thresholds, or stays its category.
// A plane holds a window of 256 ranks for each row, and a rank outside it is clamped.

export const BLOCK_ROWS = 128;
/** Ranks are 16 bits, and -1 is a missing value. */
export const MAX_RANK = 32_000;
/** The categories that one step can test, which its plane has from -64 to 63. */
export const STEP_CATEGORIES = 128;

/** A column as the trees read it. */
@unmanaged
export class Input {
  column: i32;
  /** Where its sorted thresholds start, or -1 for categories. Infinities pad them to a power of two. */
  firstThreshold: i32;
  paddedCount: i32;
  planeCount: i32;
}

@unmanaged
export class Plane {
  /** The rank that becomes 0. */
  centre: i32;
  missingRight: i32;
}

@unmanaged
export class SweptTree {
  stepCount: i32;
  /** The levels below the top, and their `Node`s. */
  levelCount: i32;
  nodeCount: i32;
  /** One for each `Node`, or else for each leaf. */
  valueCount: i32;
  output: i32;
}

@unmanaged
export class Step {
  /** Where its plane starts among the planes. */
  plane: i32;
  firstLeaf: i32;
  jump: i32;
  /** A row passes if its byte is above this, unless there is a set. */
  threshold: i32;
  /** The first of four words with a bit for each category that passes, or -1. */
  set: i32;
}

@unmanaged
export class Node {
  plane: i32;
  /** 256 times the left child, plus so much that a byte above the threshold carries into that. */
  exit: i32;
}
