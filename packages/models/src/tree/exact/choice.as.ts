// The cheapest cut seen so far in the open node.
import { nodeCount } from "./samples.as";

export let minLeaf: i32 = 1;

export let bestCost: f64 = 0;
export let bestFeature: i32 = 0;
export let bestGapsRight: bool = false;
/** The highest rank, or value, that goes left. */
export let bestCut: f64 = 0;
let bestTurn: i32 = 0;

let feature: i32 = 0;
let gapsRight: bool = false;
let turn: i32 = 0;

export function setMinLeaf(count: i32): void {
  minLeaf = count;
}

export function forgetBest(): void {
  bestCost = f64.POSITIVE_INFINITY;
  bestFeature = -1;
}

/** Says what the cuts that follow are cuts of. `place` is the feature's place in the order drawn. */
export function consider(candidate: i32, place: i32, candidateGapsRight: bool): void {
  feature = candidate;
  gapsRight = candidateGapsRight;
  turn = 2 * place + i32(!gapsRight);
}

export function leavesEnough(rowsLeft: i32): bool {
  return rowsLeft >= minLeaf && nodeCount - rowsLeft >= minLeaf;
}

/** A tie goes to the feature drawn first, then to gaps on the right, then to the lowest cut. */
export function offerCut(cost: f64, cut: f64): void {
  if (cost > bestCost) return;
  if (cost === bestCost && (turn > bestTurn || (turn === bestTurn && cut > bestCut))) return;
  bestCost = cost;
  bestCut = cut;
  bestFeature = feature;
  bestGapsRight = gapsRight;
  bestTurn = turn;
}
