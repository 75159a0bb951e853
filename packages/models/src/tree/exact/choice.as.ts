// The cheapest cut seen so far in the open node. For numbers, a cut costs its gain, negated.
import { nodeCount } from "./samples.as";
import { settings } from "./settings.as";

/** Splitters take features in batches of this many, one in each lane of a vector. */
export const LANES = 4;

export let bestCost: f64 = 0;
export let bestFeature: i32 = 0;
export let bestMissingRight: bool = false;
/** The highest rank or value that goes left, or the last entry that goes right. */
export let bestCut: f64 = 0;
let bestTurn: i32 = 0;

let feature: i32 = 0;
let missingRight: bool = false;
let turn: i32 = 0;

export function forgetBest(): void {
  bestCost = f64.POSITIVE_INFINITY;
  bestFeature = -1;
}

/** Names the feature of the cuts that follow. `place` is the feature's place in the order drawn. */
export function consider(candidate: i32, place: i32, candidateMissingRight: bool): void {
  feature = candidate;
  missingRight = candidateMissingRight;
  turn = 2 * place + i32(!missingRight);
}

export function leavesEnough(rowsLeft: i32): bool {
  const minLeaf = settings.minSamplesLeaf;
  return rowsLeft >= minLeaf && nodeCount - rowsLeft >= minLeaf;
}

/** A tie goes to the feature drawn first, then to missing values on the right, then to the lowest cut. */
export function offerCut(cost: f64, cut: f64): void {
  if (cost > bestCost) return;
  if (cost === bestCost && (turn > bestTurn || (turn === bestTurn && cut > bestCut))) return;
  bestCost = cost;
  bestCut = cut;
  bestFeature = feature;
  bestMissingRight = missingRight;
  bestTurn = turn;
}
