// The splitter that tries every cut. It sees only ranks, and takes four features at once, one in
// each lane of a vector.

import { bitLength } from "@sepal/linalg/src/rank/sort.as";
import { reserve } from "../layout.as";
import {
  Buckets,
  CELL_BYTES,
  MAX_BUCKET_BITS,
  MAX_BUCKETS,
  planBuckets,
  SUSPECT_BYTES,
  scanAll,
  scanBetweenBuckets,
  scanWithinBuckets,
} from "./buckets.as";
import { bestCut, bestFeature, bestGapsRight, consider } from "./choice.as";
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
import { columnAt, originOf, rowBytes } from "./table.as";

export const LANES = 4;

const GAP: u32 = 0;
/** Up to this many samples, sorting them all is quicker than counting. */
const FEW_SAMPLES = 16;
/** A bucket holds about 2 to this power of samples, until the buckets run out. */
const BUCKET_FILL_BITS = 4;
const MIN_BUCKET_BITS = 3;
const TOP_SHIFT = 32 - MAX_BUCKET_BITS;

const ONE_ROW = memory.data<f64>([0, 1], 16);
const lows = memory.data(16, 16);
const highs = memory.data(16, 16);
const multipliers = memory.data(16, 16);
const laneBuckets = memory.data(LANES * offsetof<Buckets>(), 16);
const suspects = memory.data(LANES * (MAX_BUCKETS + 1) * SUSPECT_BYTES, 16);

/** A vector of ranks for each sample of the open node, so as far apart as the samples are. */
let nodeRanks: usize = 0;
/** The vectors that held the best feature, its ranks among them, and the rank that they give a gap. */
let keptRanks: usize = 0;
let bestRanks: usize = 0;
let bestGapRank: u32 = 0;
let histograms: usize = 0;
let sidesBefore: usize = 0;

export function planBestSplit(rows: i32, classes: i32): void {
  nodeRanks = reserve(rows, SAMPLE_BYTES);
  keptRanks = reserve(rows, SAMPLE_BYTES);
  histograms = reserve(LANES * (MAX_BUCKETS + 1) * classes, CELL_BYTES);
  sidesBefore = reserve(LANES * (MAX_BUCKETS + 1) * classes, CELL_BYTES);
  planBuckets(rows, classes);
}

function laneOf(vector: usize, lane: i32): u32 {
  return load<u32>(vector + lane * 4);
}

/** Spare lanes repeat the last feature. */
function gatherRanks(features: usize, count: i32): void {
  const first = columnAt(laneOf(features, 0));
  const second = columnAt(laneOf(features, min(1, count - 1)));
  const third = columnAt(laneOf(features, min(2, count - 1)));
  const fourth = columnAt(laneOf(features, count - 1));
  const stride = rowBytes;
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  let low = i32x4.splat(i32.MAX_VALUE);
  let high = i32x4.splat(0);
  for (
    let sample = nodeSamples, to = nodeRanks;
    sample < end;
    sample += SAMPLE_BYTES, to += SAMPLE_BYTES
  ) {
    const row = rowOf(sample) * stride;
    let ranks = v128.load32_zero(first + row);
    ranks = v128.load32_lane(second + row, ranks, 1);
    ranks = v128.load32_lane(third + row, ranks, 2);
    ranks = v128.load32_lane(fourth + row, ranks, 3);
    v128.store(to, ranks);
    low = i32x4.min_s(low, ranks);
    high = i32x4.max_s(high, ranks);
  }
  v128.store(lows, low);
  v128.store(highs, high);
}

/** Gives gaps a rank above all others, in place of the one below. */
function moveGapsToTop(): void {
  const top = i32x4.add(v128.load(highs), i32x4.splat(1));
  let low = top;
  for (let i = 0; i < nodeCount; i++) {
    const at = nodeRanks + i * SAMPLE_BYTES;
    const ranks = v128.bitselect(top, v128.load(at), i32x4.eq(v128.load(at), i32x4.splat(GAP)));
    v128.store(at, ranks);
    low = i32x4.min_s(low, ranks);
  }
  v128.store(lows, low);
  v128.store(highs, top);
}

function addToCell(cell: usize, amount: v128): void {
  v128.store(cell, f64x2.add(v128.load(cell), amount));
}

function bucketsOf(lane: i32): Buckets {
  return changetype<Buckets>(laneBuckets + lane * offsetof<Buckets>());
}

/** Divides each lane's range into buckets, and empties their histograms. */
function chooseBuckets(): void {
  const bucketBits = max(
    MIN_BUCKET_BITS,
    min(MAX_BUCKET_BITS, bitLength(nodeCount) - BUCKET_FILL_BITS),
  );
  let bytes: usize = 0;
  for (let lane = 0; lane < LANES; lane++) {
    const buckets = bucketsOf(lane);
    const range = laneOf(highs, lane) - laneOf(lows, lane);
    buckets.ranks = nodeRanks + lane * 4;
    buckets.low = laneOf(lows, lane);
    buckets.shift = max(0, bitLength(range) - bucketBits);
    buckets.count = i32(range >> buckets.shift) + 1;
    buckets.histogram = histograms + bytes;
    buckets.sidesBefore = sidesBefore + bytes;
    buckets.suspects = suspects + lane * (MAX_BUCKETS + 1) * SUSPECT_BYTES;
    bytes += (buckets.count + 1) * runCount * CELL_BYTES;
    // Lanes cannot be shifted by different amounts, but they can be multiplied.
    store<i32>(multipliers + lane * 4, 1 << (TOP_SHIFT - buckets.shift));
  }
  memory.fill(histograms, 0, bytes);
}

function countIntoBuckets(): void {
  const firstCells = i32x4(
    i32(bucketsOf(0).histogram),
    i32(bucketsOf(1).histogram),
    i32(bucketsOf(2).histogram),
    i32(bucketsOf(3).histogram),
  );
  const low = v128.load(lows);
  const multiplier = v128.load(multipliers);
  const bucketStride = i32x4.splat(runCount * CELL_BYTES);
  let sample = nodeSamples;
  let ranks = nodeRanks;
  for (let run = 0; run < runCount; run++) {
    const starts = i32x4.add(firstCells, i32x4.splat(run * CELL_BYTES));
    for (const end = runEnd(run); sample < end; sample += SAMPLE_BYTES, ranks += SAMPLE_BYTES) {
      const bucket = i32x4.shr_u(
        i32x4.mul(i32x4.sub(v128.load(ranks), low), multiplier),
        TOP_SHIFT,
      );
      const cells = i32x4.add(starts, i32x4.mul(bucket, bucketStride));
      const amount = f64x2.replace_lane(v128.load(ONE_ROW), 0, weightOf(sample));
      inline.always(addToCell(i32x4.extract_lane(cells, 0), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 1), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 2), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 3), amount));
    }
  }
}

/** `lanes` has a bit for each lane to scan. */
function scanLanes(features: usize, firstPlace: i32, lanes: i32, gapsRight: bool): void {
  const few = nodeCount <= FEW_SAMPLES;
  if (!few) {
    chooseBuckets();
    countIntoBuckets();
  }
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const lane = ctz(rest);
    consider(laneOf(features, lane), firstPlace + lane, gapsRight);
    if (few) scanAll(nodeRanks + lane * 4, bitLength(laneOf(highs, lane)));
    else scanBetweenBuckets(bucketsOf(lane));
  }
  for (let rest = few ? 0 : lanes; rest !== 0; rest &= rest - 1) {
    const lane = ctz(rest);
    consider(laneOf(features, lane), firstPlace + lane, gapsRight);
    scanWithinBuckets(bucketsOf(lane));
  }
}

/** Offers the cuts of up to `LANES` features, and says whether any of them varies in the node. */
export function offerBestCuts(features: usize, count: i32, firstPlace: i32): bool {
  gatherRanks(features, count);
  const varying = i32x4.bitmask(i32x4.ne(v128.load(lows), v128.load(highs))) & ((1 << count) - 1);
  const withGaps = i32x4.bitmask(i32x4.eq(v128.load(lows), i32x4.splat(GAP))) & varying;
  if (varying !== 0) scanLanes(features, firstPlace, varying, false);
  if (withGaps !== 0) {
    moveGapsToTop();
    scanLanes(features, firstPlace, withGaps, true);
  }
  for (let lane = 0; lane < count; lane++) {
    if (laneOf(features, lane) !== bestFeature) continue;
    const winners = nodeRanks;
    nodeRanks = keptRanks;
    keptRanks = winners;
    bestRanks = winners + lane * 4;
    bestGapRank = withGaps !== 0 ? laneOf(highs, lane) : GAP;
  }
  return varying !== 0;
}

/**
 * Fills `goesRight` for the best cut, and says whether the node has gaps there. The threshold lies
 * between the values of two rows, which it writes to `neighbors`, with -1 for a side of gaps only.
 */
export function markBestCut(neighbors: usize): bool {
  const cut = u32(bestCut);
  const gapRank = bestGapRank;
  const ranks = bestRanks;
  const sides = goesRight;
  // Distances from the cut wrap around, so a rank on the wrong side is never the nearest.
  let nearestBelow = u32(i32.MAX_VALUE);
  let nearestAbove = nearestBelow;
  let hasGaps = false;
  store<i64>(neighbors, -1);
  for (let i = 0, count = nodeCount; i < count; i++) {
    const rank = load<u32>(ranks + i * SAMPLE_BYTES);
    store<u8>(sides + i, i32(rank > cut));
    if (rank === gapRank) {
      store<u8>(sides + i, i32(bestGapsRight));
      hasGaps = true;
    } else if (cut - rank < nearestBelow) {
      nearestBelow = cut - rank;
      store<u32>(neighbors, originOf(nodeSamples + i * SAMPLE_BYTES));
    } else if (rank - cut - 1 < nearestAbove) {
      nearestAbove = rank - cut - 1;
      store<u32>(neighbors, originOf(nodeSamples + i * SAMPLE_BYTES), 4);
    }
  }
  return hasGaps;
}
