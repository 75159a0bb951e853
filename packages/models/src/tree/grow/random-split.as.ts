// The splitter of extremely randomised trees: one cut for each feature, uniform over its range.
import { reserve } from "../layout.as";
import { randomBelow, randomUnit } from "../random.as";
import { bestCut, bestFeature, bestGapsRight, consider, leavesEnough, offerCut } from "./choice.as";
import { moveAllRight, moveLeft, SIDE_BYTES, sideCosts, totalCost } from "./criterion.as";
import {
  goesRight,
  nodeCount,
  nodeSamples,
  rowOf,
  runCount,
  runEnd,
  SAMPLE_BYTES,
  weightOf,
} from "./samples.as";

let table: usize = 0;
let rowBytes: i32 = 0;
let nodeValues: usize = 0;
let sides: usize = 0;

export function planRandomSplit(values: usize, rows: i32, cols: i32, classes: i32): void {
  table = values;
  rowBytes = cols * 8;
  nodeValues = reserve(rows, 8);
  sides = reserve(classes, SIDE_BYTES);
}

/** A comparison with NaN is false, so a gap is on the right of just one of these. */
function isRight(value: f64, cut: f64, gapsRight: bool): i32 {
  return gapsRight ? i32(value <= cut) ^ 1 : i32(value > cut);
}

function offerCutAt(cut: f64, gapsRight: bool): void {
  moveAllRight(sides);
  let sample = nodeSamples;
  let value = nodeValues;
  let rowsLeft = 0;
  for (let run = 0; run < runCount; run++) {
    let weight: f64 = 0;
    for (const end = runEnd(run); sample < end; sample += SAMPLE_BYTES, value += 8) {
      const left = inline.always(isRight(load<f64>(value), cut, gapsRight)) ^ 1;
      weight += f64(left) * weightOf(sample);
      rowsLeft += left;
    }
    moveLeft(sides, run, weight);
  }
  if (leavesEnough(rowsLeft)) offerCut(totalCost(sideCosts(sides)), cut);
}

/** Offers one cut of a feature, and says whether the feature varies in the node. */
export function offerRandomCut(feature: i32, place: i32): bool {
  const column = table + feature * 8;
  const first = nodeSamples;
  const values = nodeValues;
  const stride = rowBytes;
  let extremes = f64x2.splat(f64.NEGATIVE_INFINITY);
  let gaps = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const value = load<f64>(column + rowOf(first + i * SAMPLE_BYTES) * stride);
    store<f64>(values + i * 8, value);
    // `pmax` keeps its first operand when the second is NaN.
    extremes = f64x2.pmax(extremes, f64x2.mul(f64x2.splat(value), f64x2(-1, 1)));
    gaps += i32(isNaN(value));
  }
  const low = -f64x2.extract_lane(extremes, 0);
  const high = f64x2.extract_lane(extremes, 1);
  if (gaps === nodeCount || (low === high && gaps === 0)) return false;

  const share = randomUnit();
  const drawn = low * (1 - share) + high * share;
  const gapsRight = gaps > 0 && (low === high || randomBelow(2) === 1);
  const cut = low === high ? f64.MAX_VALUE : drawn >= low && drawn < high ? drawn : low;
  consider(feature, place, gapsRight);
  offerCutAt(cut, gapsRight);
  return true;
}

/** Fills `goesRight` for the best cut, and says whether the node has gaps there. */
export function markRandomCut(): bool {
  const column = table + bestFeature * 8;
  const cut = bestCut;
  const gapsRight = bestGapsRight;
  let gaps = 0;
  for (let i = 0; i < nodeCount; i++) {
    const value = load<f64>(column + rowOf(nodeSamples + i * SAMPLE_BYTES) * rowBytes);
    store<u8>(goesRight + i, inline.always(isRight(value, cut, gapsRight)));
    gaps += i32(isNaN(value));
  }
  return gaps > 0;
}
