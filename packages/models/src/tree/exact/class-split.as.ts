// The splitter that tries every cut for classes. It sees only ranks, and takes four features at
// once, one in each lane of a vector.

import { bitLength } from "@sepal/linalg/src/rank/sort.as";
import {
  Buckets,
  CELL_BYTES,
  MAX_BUCKET_BITS,
  MAX_BUCKETS,
  SUSPECT_BYTES,
  scanAll,
  scanBetweenBuckets,
  scanWithinBuckets,
} from "./buckets.as";
import { bestCut, bestFeature, bestMissingRight, consider, LANES } from "./choice.as";
import { runCount, runEnd } from "./class-runs.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES, weightOf } from "./samples.as";
import { settings } from "./settings.as";
import { columnAt, MISSING_RANK, originOf } from "./table.as";

/** The most that one class adds to the histograms of all lanes. */
export const CLASS_HISTOGRAM_BYTES = LANES * (MAX_BUCKETS + 1) * CELL_BYTES;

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
/** The best feature's ranks, and the rank that they give a missing value. */
let bestRanks: usize = 0;
let bestMissingRank: u32 = 0;

function laneOf(vector: usize, lane: i32): u32 {
  return load<u32>(vector + lane * 4);
}

/** Spare lanes repeat the last feature. */
function gatherRanks(features: usize, count: i32): void {
  const first = columnAt(laneOf(features, 0));
  const second = columnAt(laneOf(features, min(1, count - 1)));
  const third = columnAt(laneOf(features, min(2, count - 1)));
  const fourth = columnAt(laneOf(features, count - 1));
  const stride = settings.rowBytes;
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

/** Gives missing values a rank above all others, in place of the one below. */
function moveMissingToTop(): void {
  const top = i32x4.add(v128.load(highs), i32x4.splat(1));
  let low = top;
  for (let i = 0; i < nodeCount; i++) {
    const at = nodeRanks + i * SAMPLE_BYTES;
    const ranks = v128.bitselect(
      top,
      v128.load(at),
      i32x4.eq(v128.load(at), i32x4.splat(MISSING_RANK)),
    );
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
    buckets.histogram = settings.histograms + bytes;
    buckets.sidesBefore = settings.sidesBefore + bytes;
    buckets.suspects = suspects + lane * (MAX_BUCKETS + 1) * SUSPECT_BYTES;
    bytes += (buckets.count + 1) * runCount * CELL_BYTES;
    // Lanes cannot be shifted by different amounts, but they can be multiplied.
    store<i32>(multipliers + lane * 4, 1 << (TOP_SHIFT - buckets.shift));
  }
  memory.fill(settings.histograms, 0, bytes);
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
function scanLanes(features: usize, firstPlace: i32, lanes: i32, missingRight: bool): void {
  const few = nodeCount <= FEW_SAMPLES;
  if (!few) {
    chooseBuckets();
    countIntoBuckets();
  }
  for (let rest = lanes; rest !== 0; rest &= rest - 1) {
    const lane = ctz(rest);
    consider(laneOf(features, lane), firstPlace + lane, missingRight);
    if (few) scanAll(nodeRanks + lane * 4, bitLength(laneOf(highs, lane)));
    else scanBetweenBuckets(bucketsOf(lane));
  }
  for (let rest = few ? 0 : lanes; rest !== 0; rest &= rest - 1) {
    const lane = ctz(rest);
    consider(laneOf(features, lane), firstPlace + lane, missingRight);
    scanWithinBuckets(bucketsOf(lane));
  }
}

/** Offers the cuts of up to `LANES` features, and returns a bit for each that varies. */
export function offerClassCuts(features: usize, count: i32, firstPlace: i32): i32 {
  // One half of `gathered` keeps the best feature's ranks, and the other is free.
  const secondHalf = settings.gathered + settings.rows * SAMPLE_BYTES;
  nodeRanks = bestRanks < secondHalf ? secondHalf : settings.gathered;
  gatherRanks(features, count);
  const varying = i32x4.bitmask(i32x4.ne(v128.load(lows), v128.load(highs))) & ((1 << count) - 1);
  const withMissing = i32x4.bitmask(i32x4.eq(v128.load(lows), i32x4.splat(MISSING_RANK))) & varying;
  if (varying !== 0) scanLanes(features, firstPlace, varying, false);
  if (withMissing !== 0) {
    moveMissingToTop();
    scanLanes(features, firstPlace, withMissing, true);
  }
  for (let lane = 0; lane < count; lane++) {
    if (laneOf(features, lane) !== bestFeature) continue;
    bestRanks = nodeRanks + lane * 4;
    bestMissingRank = withMissing !== 0 ? laneOf(highs, lane) : MISSING_RANK;
  }
  return varying;
}

/**
 * Fills `goesRight` for the best cut, and returns whether the node has missing values there. The
 * threshold lies between two rows, which it writes to `neighbors`, with -1 for a side that has no value.
 */
export function markClassCut(neighbors: usize): bool {
  const cut = u32(bestCut);
  const missingRank = bestMissingRank;
  const ranks = bestRanks;
  const sides = settings.goesRight;
  // Distances from the cut wrap around, so a rank on the wrong side is never the nearest.
  let nearestBelow = u32(i32.MAX_VALUE);
  let nearestAbove = nearestBelow;
  let hasMissing = false;
  store<i64>(neighbors, -1);
  for (let i = 0, count = nodeCount; i < count; i++) {
    const rank = load<u32>(ranks + i * SAMPLE_BYTES);
    store<u8>(sides + i, i32(rank > cut));
    if (rank === missingRank) {
      store<u8>(sides + i, i32(bestMissingRight));
      hasMissing = true;
    } else if (cut - rank < nearestBelow) {
      nearestBelow = cut - rank;
      store<u32>(neighbors, originOf(nodeSamples + i * SAMPLE_BYTES));
    } else if (rank - cut - 1 < nearestAbove) {
      nearestAbove = rank - cut - 1;
      store<u32>(neighbors, originOf(nodeSamples + i * SAMPLE_BYTES), 4);
    }
  }
  return hasMissing;
}
