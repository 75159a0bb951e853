import { SET_WORDS } from "../tree/format/category-set.as";

export const SET_BYTES = SET_WORDS * 4;

/** A leaf of the growing tree, and the best split that was found for it. */
@unmanaged
export class Leaf {
  /** The cell of all its rows. */
  total: v128;
  /** The cell of the rows that would go left. */
  left: v128;
  /** For a categorical split, a bit for each bin that would go right. */
  setLow: v128;
  setHigh: v128;
  /** The sum over both sides of gradient² / hessian, until the leaf's own is taken off. */
  gain: f64;
  /** What monotonic constraints allow its Newton step to be. */
  lowest: f64;
  highest: f64;
  /** -1 if it cannot be split. */
  feature: i32;
  /** The last bin that would go left. */
  cut: i32;
  missingRight: bool;
  node: i32;
  depth: i32;
  /** 0 if it holds none. */
  histogram: usize;
  /** Its stretch of the rows that the tree learns from. */
  rows: usize;
  rowCount: i32;
  /** Its stretch of the held-out and unsampled rows, whose scores the tree updates too. */
  unused: usize;
  unusedCount: i32;
}

export const LEAF_BYTES = (i32(offsetof<Leaf>()) + 15) & ~15;

export function setOf(leaf: Leaf): usize {
  return changetype<usize>(leaf) + offsetof<Leaf>("setLow");
}
