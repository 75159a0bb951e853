// The splitter of extremely randomised trees: one cut for each feature, uniform over its range. It
// takes four features at once, as two vectors of two.

import { randomBelow, randomUnit } from "../random.as";
import {
  bestCut,
  bestFeature,
  bestMissingRight,
  consider,
  leavesEnough,
  offerCut,
} from "./choice.as";
import { runCount, runEnd } from "./class-runs.as";
import { moveAllRight, moveLeft, sideCosts, totalCost } from "./impurity.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES, weightOf } from "./samples.as";
import { settings } from "./settings.as";
import { gainOf, RESIDUAL_BYTES } from "./squared-error.as";
import { columnAt } from "./table.as";

/** Four f64, or four masks as wide. */
export const LANE_BYTES = 32;

const lows = memory.data(LANE_BYTES, 16);
const highs = memory.data(LANE_BYTES, 16);
const hasMissing = memory.data(LANE_BYTES, 16);
const cuts = memory.data(LANE_BYTES, 16);
const missingRight = memory.data(LANE_BYTES, 16);
const rowsLeft = memory.data(LANE_BYTES, 16);
const sharesLeft = memory.data(LANE_BYTES, 16);
const residualsLeft = memory.data(LANE_BYTES, 16);

/** The best feature's values, if the last batch had it. */
let bestValues: usize = 0;

function columnOf(features: usize, lane: i32, count: i32): usize {
  return columnAt(load<i32>(features + min(lane, count - 1) * 4));
}

function gatherValues(features: usize, count: i32): void {
  const first = columnOf(features, 0, count);
  const second = columnOf(features, 1, count);
  const third = columnOf(features, 2, count);
  const fourth = columnOf(features, 3, count);
  const stride = settings.rowBytes;
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  for (
    let sample = nodeSamples, to = settings.gathered;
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
  let missing = i64x2.splat(0);
  for (
    let at = settings.gathered + pair, end = at + nodeCount * LANE_BYTES;
    at < end;
    at += LANE_BYTES
  ) {
    const values = v128.load(at);
    low = f64x2.pmin(low, values);
    high = f64x2.pmax(high, values);
    missing = v128.or(missing, f64x2.ne(values, values));
  }
  v128.store(lows + pair, low);
  v128.store(highs + pair, high);
  v128.store(hasMissing + pair, missing);
}

/** Draws a lane's cut, unless its feature does not vary. One value and missing ones are cut apart. */
function drawCut(lane: i32): bool {
  const low = load<f64>(lows + lane * 8);
  const high = load<f64>(highs + lane * 8);
  const missing = load<i64>(hasMissing + lane * 8) !== 0;
  if (low > high || (low === high && !missing)) return false;
  const share = randomUnit();
  const drawn = low * (1 - share) + high * share;
  store<f64>(
    cuts + lane * 8,
    low === high ? f64.MAX_VALUE : drawn >= low && drawn < high ? drawn : low,
  );
  store<i64>(missingRight + lane * 8, -i64(missing && (low === high || randomBelow(2) === 1)));
  return true;
}

function goRight(values: v128, cut: v128, missingMask: v128): v128 {
  return v128.or(f64x2.gt(values, cut), v128.and(f64x2.ne(values, values), missingMask));
}

/** Finds the weight of each run that each cut sends left. */
function weighClasses(pair: usize): void {
  const cut = v128.load(cuts + pair);
  const missingMask = v128.load(missingRight + pair);
  let counts = i64x2.splat(nodeCount);
  let sample = nodeSamples;
  let at = settings.gathered + pair;
  for (let run = 0; run < runCount; run++) {
    let weights = f64x2.splat(0);
    for (const end = runEnd(run); sample < end; sample += SAMPLE_BYTES, at += LANE_BYTES) {
      const right = inline.always(goRight(v128.load(at), cut, missingMask));
      weights = f64x2.add(weights, v128.andnot(f64x2.splat(weightOf(sample)), right));
      counts = i64x2.add(counts, right);
    }
    v128.store(settings.weightsLeft + run * LANE_BYTES + pair, weights);
  }
  v128.store(rowsLeft + pair, counts);
}

function weighResiduals(pair: usize): void {
  const cut = v128.load(cuts + pair);
  const missingMask = v128.load(missingRight + pair);
  let counts = i64x2.splat(nodeCount);
  let shares = f64x2.splat(0);
  let residuals = shares;
  let sample = settings.residuals;
  const end = sample + nodeCount * RESIDUAL_BYTES;
  for (
    let at = settings.gathered + pair;
    sample < end;
    sample += RESIDUAL_BYTES, at += LANE_BYTES
  ) {
    const right = inline.always(goRight(v128.load(at), cut, missingMask));
    shares = f64x2.add(shares, v128.andnot(v128.load64_splat(sample), right));
    residuals = f64x2.add(residuals, v128.andnot(v128.load64_splat(sample, 8), right));
    counts = i64x2.add(counts, right);
  }
  v128.store(sharesLeft + pair, shares);
  v128.store(residualsLeft + pair, residuals);
  v128.store(rowsLeft + pair, counts);
}

function weighLeft(pair: usize): void {
  if (settings.classCount > 0) weighClasses(pair);
  else weighResiduals(pair);
}

function costOf(lane: i32): f64 {
  if (settings.classCount === 0)
    return -gainOf(load<f64>(sharesLeft + lane * 8), load<f64>(residualsLeft + lane * 8));
  const sides = settings.sides;
  moveAllRight(sides);
  for (let run = 0; run < runCount; run++)
    moveLeft(sides, run, load<f64>(settings.weightsLeft + run * LANE_BYTES + lane * 8));
  return totalCost(sideCosts(sides));
}

/** Offers one cut for each of up to four features, and returns a bit for each that varies. */
export function offerRandomCuts(features: usize, count: i32, firstPlace: i32): i32 {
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
    consider(feature, firstPlace + lane, load<i64>(missingRight + lane * 8) !== 0);
    offerCut(costOf(lane), load<f64>(cuts + lane * 8));
    if (bestFeature === feature) bestValues = settings.gathered + lane * 8;
  }
  return varying;
}

/** Fills `goesRight` for the best cut, and returns whether the node has missing values there. */
export function markRandomCut(): bool {
  const column = columnAt(bestFeature);
  const gathered = bestValues;
  const cut = bestCut;
  const missingSide = i32(bestMissingRight);
  const marks = settings.goesRight;
  let missing = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const value = load<f64>(
      gathered
        ? gathered + i * LANE_BYTES
        : column + rowOf(nodeSamples + i * SAMPLE_BYTES) * settings.rowBytes,
    );
    const isMissing = i32(isNaN(value));
    store<u8>(marks + i, i32(value > cut) | (isMissing & missingSide));
    missing |= isMissing;
  }
  return missing !== 0;
}
