// Draws the open node's features without replacement. `featureOrder` holds those in hand, then those
// still to draw, then those known to be constant. A feature that is constant in a node is constant
// below it, and nodes below only shuffle the ones before it, so a count is all that a node hands down.
import { randomBelow } from "../random.as";
import { settings } from "./settings.as";

/** The features not known to be constant in the open node. They come first. */
export let liveCount: i32 = 0;
/** The draws so far in the open node, those of constant features included. */
export let drawTotal: i32 = 0;
let inHand: i32 = 0;

export function featureAt(place: i32): i32 {
  return load<i32>(settings.featureOrder + place * 4);
}

function swap(first: i32, second: i32): void {
  const feature = featureAt(first);
  store<i32>(settings.featureOrder + first * 4, featureAt(second));
  store<i32>(settings.featureOrder + second * 4, feature);
}

export function startDrawing(live: i32): void {
  liveCount = live;
  drawTotal = 0;
  inHand = 0;
}

export function canDraw(): bool {
  return inHand < liveCount;
}

/** The address of the last `count` features that were drawn. */
export function lastDrawn(count: i32): usize {
  return settings.featureOrder + (inHand - count) * 4;
}

/** Takes steps of a Fisher-Yates shuffle, and returns how many of them drew a live feature. */
export function drawFeatures(steps: i32): i32 {
  const before = inHand;
  // A constant feature uses up a draw, as in scikit-learn. That matters only if some are left out.
  const drawsAll = settings.maxFeatures === settings.cols;
  for (let step = 0; step < steps && canDraw(); step++, drawTotal++) {
    const left = liveCount - inHand;
    const choices = drawsAll ? left : settings.cols - drawTotal;
    const pick = inline.always(randomBelow(choices));
    if (pick >= left) continue;
    swap(inHand, inHand + pick);
    inHand++;
  }
  return inHand - before;
}

/** Of the last `count` features drawn, sets aside those whose bit in `varying` is clear. */
export function dropConstant(count: i32, varying: i32): void {
  const first = inHand - count;
  for (let lane = count - 1; lane >= 0; lane--) {
    if (varying & (1 << lane)) continue;
    swap(first + lane, --inHand);
    swap(inHand, --liveCount);
  }
}
