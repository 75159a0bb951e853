// The splitter that tries every cut for a numeric target: one pass over each column in its order.
import { ENTRY_BYTES, keyAt, payloadAt } from "@sepal/linalg/src/rank/sort.as";
import { bestCost, bestCut, bestFeature, bestMissingRight, consider, offerCut } from "./choice.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES } from "./samples.as";
import { settings } from "./settings.as";
import { endOfListed, LOWEST_KEY, placeOfLowest, sortedColumn } from "./sorted-columns.as";
import { gainOf, RESIDUAL_BYTES, TIE_RATIO, WHOLE } from "./squared-error.as";
import { MISSING_RANK } from "./table.as";

let bestList: usize = 0;

/** Moves samples right from `first` on, and offers the best cut before `last`, as the address of its last entry. */
function scanEntries(first: usize, last: usize): void {
  const firstAllowed = first + (settings.minSamplesLeaf - 1) * ENTRY_BYTES;
  let toBeat = bestFeature < 0 ? -1 : -bestCost * TIE_RATIO;
  let bestGain: f64 = 0;
  let best: usize = 0;
  let share: f64 = 0;
  let residual: f64 = 0;
  for (let entry = first; entry < last; entry += ENTRY_BYTES) {
    share += load<f64>(payloadAt(entry));
    residual += load<f64>(payloadAt(entry), 8);
    // Nearly every cut fails this test, which needs no division.
    if (residual * residual < toBeat * share * (WHOLE - share)) continue;
    if (entry < firstAllowed || keyAt(entry) === keyAt(entry + ENTRY_BYTES)) continue;
    const gain = inline.always(gainOf(share, residual));
    if (gain < toBeat) continue;
    bestGain = gain;
    best = entry;
    // Within a column, a tie goes to the lowest cut, which comes last.
    toBeat = gain / TIE_RATIO;
  }
  if (best) offerCut(-bestGain, f64(best));
}

/** Offers the cuts of some features, and returns a bit for each that varies. */
export function offerNumberCuts(features: usize, count: i32, firstPlace: i32): i32 {
  let varying = 0;
  for (let i = 0; i < count; i++) {
    const feature = load<i32>(features + i * 4);
    const list = sortedColumn(feature, bestList);
    const end = list + nodeCount * ENTRY_BYTES;
    if (keyAt(list) === keyAt(end - ENTRY_BYTES)) continue;
    varying |= 1 << i;
    const listed = endOfListed(list);
    const last = end - settings.minSamplesLeaf * ENTRY_BYTES;
    consider(feature, firstPlace + i, true);
    scanEntries(list, min(last, listed));
    let present = list;
    while (keyAt(present) === MISSING_RANK) present += ENTRY_BYTES;
    if (present > list) {
      // The missing values are on the left already, so fewer others need stay there.
      consider(feature, firstPlace + i, false);
      scanEntries(present, min(last + (present - list), min(listed, end - ENTRY_BYTES)));
    }
    if (bestFeature === feature) bestList = list;
  }
  return varying;
}

function placeOf(entry: usize): i32 {
  return i32((payloadAt(entry) - settings.residuals) / RESIDUAL_BYTES);
}

function rowAt(entry: usize): i32 {
  if (keyAt(entry) === MISSING_RANK) return -1;
  const place = keyAt(entry) === LOWEST_KEY ? placeOfLowest(bestFeature) : placeOf(entry);
  return rowOf(nodeSamples + place * SAMPLE_BYTES);
}

/** As `markClassCut`. */
export function markNumberCut(neighbors: usize): bool {
  const cut = usize(bestCut);
  const sides = settings.goesRight;
  const missingSide = i32(bestMissingRight);
  memory.fill(sides, 0, nodeCount);
  for (let entry = bestList; entry <= cut; entry += ENTRY_BYTES)
    store<u8>(sides + placeOf(entry), i32(keyAt(entry) !== MISSING_RANK) | missingSide);
  store<i32>(neighbors, rowAt(cut + ENTRY_BYTES));
  store<i32>(neighbors, rowAt(cut), 4);
  return keyAt(bestList) === MISSING_RANK;
}
