import { ENTRY_BYTES, keyAt, payloadAt } from "@sepal/linalg/src/rank/sort.as";
import { leavesEnough, offerCut } from "./choice.as";
import { runOf } from "./class-runs.as";
import { moveLeft, sideCosts, totalCost } from "./impurity.as";
import { nodeCount, weightOf } from "./samples.as";
import { settings } from "./settings.as";

/**
 * Moves samples left in order, and offers the cuts between them. An entry's key is a rank less `low`, and its
 * payload a sample's address. `rowsBefore` samples are on the left already.
 *
 * The cost is concave while rows of one class move, so no cut inside such a stretch beats both its
 * ends (Fayyad and Irani, 1992). Those cuts are passed over.
 */
export function scanSorted(
  entries: usize,
  count: i32,
  sides: usize,
  rowsBefore: i32,
  low: u32,
): void {
  const firstAllowed = settings.minSamplesLeaf > 1 ? settings.minSamplesLeaf : 0;
  const lastAllowed = nodeCount - firstAllowed;
  const last = entries + (count - 1) * ENTRY_BYTES;
  let rowsLeft = rowsBefore;
  let run = runOf(payloadAt(entries));
  let moving: f64 = 0;
  let afterTie = false;
  for (let entry = entries; entry < last; entry += ENTRY_BYTES) {
    const next = entry + ENTRY_BYTES;
    const nextRun = runOf(payloadAt(next));
    const tied = keyAt(entry) === keyAt(next);
    const beforeTie = i32(next < last) & i32(keyAt(next) === keyAt(next + ENTRY_BYTES));
    moving += weightOf(payloadAt(entry));
    rowsLeft++;
    const endsStretch =
      beforeTie | i32(afterTie) | i32(rowsLeft === firstAllowed) | i32(rowsLeft === lastAllowed);
    afterTie = tied;
    if ((i32(nextRun !== run) | (endsStretch & i32(!tied))) === 0) continue;

    inline.always(moveLeft(sides, run, moving));
    moving = 0;
    run = nextRun;
    if (tied || !inline.always(leavesEnough(rowsLeft))) continue;
    inline.always(offerCut(totalCost(inline.always(sideCosts(sides))), low + keyAt(entry)));
  }
}
