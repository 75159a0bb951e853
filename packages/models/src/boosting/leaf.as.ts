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
  /** Its hessian with both sides' penalties, and its gradient over that. */
  hessian: f64;
  mean: f64;
  /** The most that one side may have, for the other to have enough. */
  mostHessian: i64;
  mostRows: i32;
  /** -1 if it cannot be split. */
  feature: i32;
  /** The last bin that would go left. */
  cut: i32;
  missingRight: bool;
  /** Whether `lowest` or `highest` is finite. */
  isBounded: bool;
  mayGrow: bool;
  /** Whether its histogram is summed from its rows, and not taken from its parent's. */
  sumsRows: bool;
  index: i32;
  /** Odd for a left child and even for a right one. */
  node: i32;
  depth: i32;
  /** 0 if it holds none. */
  histogram: usize;
  /** Of those that the tree learns from. */
  rowCount: i32;
}

export const LEAF_BYTES = (i32(offsetof<Leaf>()) + 15) & ~15;

export function setOf(leaf: Leaf): usize {
  return changetype<usize>(leaf) + offsetof<Leaf>("setLow");
}
