// The splitter of extremely randomised trees: one cut for each feature, uniform over its range. It
// takes four features at once, as two vectors of two.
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
import { columnAt, rowBytes } from "./table.as";

/** Four f64, or four masks as wide. */
const LANE_BYTES = 32;

const lows = memory.data(LANE_BYTES, 16);
const highs = memory.data(LANE_BYTES, 16);
const hasGaps = memory.data(LANE_BYTES, 16);
const cuts = memory.data(LANE_BYTES, 16);
const gapsRight = memory.data(LANE_BYTES, 16);
const rowsLeft = memory.data(LANE_BYTES, 16);

/** Four values for each sample of the open node. */
let nodeValues: usize = 0;
/** For each run, the weight that each lane's cut sends left. */
let weightsLeft: usize = 0;
let sides: usize = 0;
/** The best feature's values, if the last batch had it. */
let bestValues: usize = 0;

export function planRandomSplit(rows: i32, classes: i32): void {
  nodeValues = reserve(rows, LANE_BYTES);
  weightsLeft = reserve(classes, LANE_BYTES);
  sides = reserve(classes, SIDE_BYTES);
}

function columnOf(features: usize, lane: i32, count: i32): usize {
  return columnAt(load<i32>(features + min(lane, count - 1) * 4));
}

function gatherValues(features: usize, count: i32): void {
  const first = columnOf(features, 0, count);
  const second = columnOf(features, 1, count);
  const third = columnOf(features, 2, count);
  const fourth = columnOf(features, 3, count);
  const stride = rowBytes;
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  for (
    let sample = nodeSamples, to = nodeValues;
    sample < end;
    sample += SAMPLE_BYTES, to += LANE_BYTES
  ) {
    const row = rowOf(sample) * stride;
    v128.store(to, v128.load64_lane(second + row, v128.load64_zero(first + row), 1));
    v128.store(to, v128.load64_lane(fourth + row, v128.load64_zero(third + row), 1), 16);
  }
}

/** `pair` is the offset of two lanes. `pmin` and `pmax` keep their first operand against NaN. */
function findRanges(pair: usize): void {
  let low = f64x2.splat(f64.POSITIVE_INFINITY);
  let high = f64x2.neg(low);
  let gaps = i64x2.splat(0);
  for (let at = nodeValues + pair, end = at + nodeCount * LANE_BYTES; at < end; at += LANE_BYTES) {
    const values = v128.load(at);
    low = f64x2.pmin(low, values);
    high = f64x2.pmax(high, values);
    gaps = v128.or(gaps, f64x2.ne(values, values));
  }
  v128.store(lows + pair, low);
  v128.store(highs + pair, high);
  v128.store(hasGaps + pair, gaps);
}

/** Draws a lane's cut, unless its feature does not vary. One value and gaps are cut apart. */
function drawCut(lane: i32): bool {
  const low = load<f64>(lows + lane * 8);
  const high = load<f64>(highs + lane * 8);
  const gaps = load<i64>(hasGaps + lane * 8) !== 0;
  if (low > high || (low === high && !gaps)) return false;
  const share = randomUnit();
  const drawn = low * (1 - share) + high * share;
  store<f64>(
    cuts + lane * 8,
    low === high ? f64.MAX_VALUE : drawn >= low && drawn < high ? drawn : low,
  );
  store<i64>(gapsRight + lane * 8, -i64(gaps && (low === high || randomBelow(2) === 1)));
  return true;
}

function weighLeft(pair: usize): void {
  const cut = v128.load(cuts + pair);
  const gapMask = v128.load(gapsRight + pair);
  let counts = i64x2.splat(nodeCount);
  let sample = nodeSamples;
  let at = nodeValues + pair;
  for (let run = 0; run < runCount; run++) {
    let weights = f64x2.splat(0);
    for (const end = runEnd(run); sample < end; sample += SAMPLE_BYTES, at += LANE_BYTES) {
      const values = v128.load(at);
      const right = v128.or(f64x2.gt(values, cut), v128.and(f64x2.ne(values, values), gapMask));
      weights = f64x2.add(weights, v128.andnot(f64x2.splat(weightOf(sample)), right));
      counts = i64x2.add(counts, right);
    }
    v128.store(weightsLeft + run * LANE_BYTES + pair, weights);
  }
  v128.store(rowsLeft + pair, counts);
}

/** Offers one cut for each of up to four features, and says whether any of them varies in the node. */
export function offerRandomCuts(features: usize, count: i32, firstPlace: i32): bool {
  gatherValues(features, count);
  let varying = 0;
  for (let lane = 0; lane < count; lane++) {
    if (lane % 2 === 0) findRanges(lane * 8);
    varying |= i32(drawCut(lane)) << lane;
  }
  if (varying & 0b0011) weighLeft(0);
  if (varying & 0b1100) weighLeft(16);
  bestValues = 0;
  for (let rest = varying; rest !== 0; rest &= rest - 1) {
    const lane = ctz(rest);
    const feature = load<i32>(features + lane * 4);
    if (!leavesEnough(load<i32>(rowsLeft + lane * 8))) continue;
    moveAllRight(sides);
    for (let run = 0; run < runCount; run++)
      moveLeft(sides, run, load<f64>(weightsLeft + run * LANE_BYTES + lane * 8));
    consider(feature, firstPlace + lane, load<i64>(gapsRight + lane * 8) !== 0);
    offerCut(totalCost(sideCosts(sides)), load<f64>(cuts + lane * 8));
    if (bestFeature === feature) bestValues = nodeValues + lane * 8;
  }
  return varying !== 0;
}

/** Fills `goesRight` for the best cut, and says whether the node has gaps there. */
export function markRandomCut(): bool {
  const column = columnAt(bestFeature);
  const gathered = bestValues;
  const cut = bestCut;
  const gapSide = i32(bestGapsRight);
  const marks = goesRight;
  let gaps = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const value = load<f64>(
      gathered
        ? gathered + i * LANE_BYTES
        : column + rowOf(nodeSamples + i * SAMPLE_BYTES) * rowBytes,
    );
    const gap = i32(isNaN(value));
    store<u8>(marks + i, i32(value > cut) | (gap & gapSide));
    gaps |= gap;
  }
  return gaps !== 0;
}
