// The cheapest cut seen so far in the open node.
import { nodeCount } from "./samples.as";

export let minLeaf: i32 = 1;

export let bestCost: f64 = 0;
export let bestFeature: i32 = 0;
export let bestGapsRight: bool = false;
/** The highest rank, or value, that goes left. */
export let bestCut: f64 = 0;

let feature: i32 = 0;
let gapsRight: bool = false;

export function setMinLeaf(count: i32): void {
  minLeaf = count;
}

export function forgetBest(): void {
  bestCost = f64.POSITIVE_INFINITY;
  bestFeature = -1;
}

/** Says what the cuts that follow are cuts of. */
export function consider(candidate: i32, candidateGapsRight: bool): void {
  feature = candidate;
  gapsRight = candidateGapsRight;
}

export function leavesEnough(rowsLeft: i32): bool {
  return rowsLeft >= minLeaf && nodeCount - rowsLeft >= minLeaf;
}

/** A tie goes to the feature drawn first, and within a feature to the lowest cut. */
export function offerCut(cost: f64, cut: f64): void {
  if (cost > bestCost) return;
  if (
    cost === bestCost &&
    (feature !== bestFeature || gapsRight !== bestGapsRight || cut > bestCut)
  )
    return;
  bestCost = cost;
  bestCut = cut;
  bestFeature = feature;
  bestGapsRight = gapsRight;
}
