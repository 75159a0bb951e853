// What a split is worth, by the second-order gain (Chen and Guestrin, 2016).
import { Leaf } from "./leaf.as";
import { settings } from "./settings.as";
import { gradientOf, hessianOf } from "./sums.as";
import { tree } from "./tree-state.as";

export function canSplit(leaf: Leaf): bool {
  return leaf.rowCount >= 2 * settings.minLeaf && hessianOf(leaf.total) >= 2 * f64(tree.minHessian);
}

/** The Newton step for some of a leaf's rows, within its bounds. Without curvature it counts as 0. */
export function stepOf(leaf: Leaf, side: v128): f64 {
  const hessian = inline.always(hessianOf(side));
  const step = hessian >= f64(tree.minHessian) ? -gradientOf(side) / (hessian + tree.l2) : 0;
  return leaf.isBounded ? max(leaf.lowest, min(step, leaf.highest)) : step;
}

/** The gain of a split, before the leaf's own is taken off. Useless and forbidden ones have the least. */
export function gainOf(leaf: Leaf, left: v128, direction: i32): f64 {
  const right = i64x2.sub(leaf.total, left);
  const leftStep = inline.always(stepOf(leaf, left));
  const rightStep = inline.always(stepOf(leaf, right));
  if (leftStep === rightStep || direction * (rightStep - leftStep) < 0) return -Infinity;
  return -gradientOf(left) * leftStep - gradientOf(right) * rightStep;
}

export function ownGainOf(leaf: Leaf): f64 {
  return -gradientOf(leaf.total) * stepOf(leaf, leaf.total);
}

export function takeSplit(leaf: Leaf, gain: f64, col: i32, missingRight: bool, left: v128): void {
  leaf.gain = gain;
  leaf.feature = col;
  leaf.missingRight = missingRight;
  leaf.left = left;
}
