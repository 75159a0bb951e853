// The splitter that tries every cut. It sees only ranks, and takes four features at once, one in
// each lane of a vector.
import { reserve } from "../layout.as";
import { bitLength } from "../rank/sort.as";
import { CELL_BYTES, MAX_BUCKET_BITS, planBuckets, scanAll, scanBuckets } from "./bucket-scan.as";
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

export const LANES = 4;

const GAP: u32 = 0;
/** Up to this many samples, sorting them all is quicker than counting. */
const FEW_SAMPLES = 24;
/** A bucket holds about 2 to this power of samples, until the buckets run out. */
const BUCKET_FILL_BITS = 3;
const MIN_BUCKET_BITS = 3;
const TOP_SHIFT = 32 - MAX_BUCKET_BITS;

const lows = memory.data(16, 16);
const highs = memory.data(16, 16);
const shifts = memory.data(16, 16);
const multipliers = memory.data(16, 16);

let table: usize = 0;
let rowBytes: i32 = 0;
/** A vector of ranks for each sample of the open node, so as far apart as the samples are. */
let nodeRanks: usize = 0;
let histograms: usize = 0;

export function planBestSplit(ranks: usize, rows: i32, cols: i32, classes: i32): void {
  table = ranks;
  rowBytes = cols * 4;
  nodeRanks = reserve(rows, SAMPLE_BYTES);
  histograms = reserve((LANES << MAX_BUCKET_BITS) * classes, CELL_BYTES);
  planBuckets(rows);
}

function laneOf(vector: usize, lane: i32): u32 {
  return load<u32>(vector + lane * 4);
}

/** Spare lanes repeat the last feature. */
function gatherRanks(features: usize, count: i32): void {
  const first = table + laneOf(features, 0) * 4;
  const second = table + laneOf(features, min(1, count - 1)) * 4;
  const third = table + laneOf(features, min(2, count - 1)) * 4;
  const fourth = table + laneOf(features, count - 1) * 4;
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

/** Fills a histogram for each lane, and returns how far apart they are. */
function countIntoBuckets(): i32 {
  const bucketBits = max(
    MIN_BUCKET_BITS,
    min(MAX_BUCKET_BITS, bitLength(nodeCount) - BUCKET_FILL_BITS),
  );
  let buckets = 0;
  for (let lane = 0; lane < LANES; lane++) {
    const range = laneOf(highs, lane) - laneOf(lows, lane);
    const shift = max(0, bitLength(range) - bucketBits);
    buckets = max(buckets, i32(range >> shift) + 1);
    store<i32>(shifts + lane * 4, shift);
    // Lanes cannot be shifted by different amounts, but they can be multiplied.
    store<i32>(multipliers + lane * 4, 1 << (TOP_SHIFT - shift));
  }
  const bucketBytes = runCount * CELL_BYTES;
  const laneBytes = buckets * bucketBytes;
  memory.fill(histograms, 0, LANES * laneBytes);

  const low = v128.load(lows);
  const multiplier = v128.load(multipliers);
  const bucketStride = i32x4.splat(bucketBytes);
  let sample = nodeSamples;
  let ranks = nodeRanks;
  for (let run = 0; run < runCount; run++) {
    const starts = i32x4.add(
      i32x4.splat(i32(histograms) + run * CELL_BYTES),
      i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(laneBytes)),
    );
    for (const end = runEnd(run); sample < end; sample += SAMPLE_BYTES, ranks += SAMPLE_BYTES) {
      const bucket = i32x4.shr_u(
        i32x4.mul(i32x4.sub(v128.load(ranks), low), multiplier),
        TOP_SHIFT,
      );
      const cells = i32x4.add(starts, i32x4.mul(bucket, bucketStride));
      const amount = f64x2.replace_lane(f64x2.splat(1), 0, weightOf(sample));
      inline.always(addToCell(i32x4.extract_lane(cells, 0), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 1), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 2), amount));
      inline.always(addToCell(i32x4.extract_lane(cells, 3), amount));
    }
  }
  return laneBytes;
}

/** `lanes` has a bit for each lane to scan. */
function scanLanes(features: usize, lanes: i32, gapsRight: bool): void {
  const laneBytes = nodeCount > FEW_SAMPLES ? countIntoBuckets() : 0;
  for (let lane = 0; lane < LANES; lane++) {
    if ((lanes & (1 << lane)) === 0) continue;
    const ranks = nodeRanks + lane * 4;
    const high = laneOf(highs, lane);
    consider(laneOf(features, lane), gapsRight);
    if (laneBytes === 0) scanAll(ranks, bitLength(high));
    else
      scanBuckets(
        ranks,
        histograms + lane * laneBytes,
        laneOf(lows, lane),
        high,
        laneOf(shifts, lane),
      );
  }
}

/** Offers the cuts of up to `LANES` features, and says whether any of them varies in the node. */
export function offerBestCuts(features: usize, count: i32): bool {
  gatherRanks(features, count);
  const varying = i32x4.bitmask(i32x4.ne(v128.load(lows), v128.load(highs))) & ((1 << count) - 1);
  const withGaps = i32x4.bitmask(i32x4.eq(v128.load(lows), i32x4.splat(GAP))) & varying;
  if (varying !== 0) scanLanes(features, varying, false);
  if (withGaps !== 0) {
    moveGapsToTop();
    scanLanes(features, withGaps, true);
  }
  return varying !== 0;
}

/**
 * Fills `goesRight` for the best cut, and says whether the node has gaps there. The threshold lies
 * between the values of two rows, which it writes to `neighbors`, with -1 for a side of gaps only.
 */
export function markBestCut(neighbors: usize): bool {
  const column = table + bestFeature * 4;
  const cut = u32(bestCut);
  const first = nodeSamples;
  const sides = goesRight;
  const stride = rowBytes;
  const gapRank = bestGapsRight ? u32.MAX_VALUE : GAP;
  // Distances from the cut wrap around, so the smallest of each kind belongs to that side.
  let below = u64.MAX_VALUE;
  let above = u64.MAX_VALUE;
  let gaps = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const row = rowOf(first + i * SAMPLE_BYTES);
    const rank = load<u32>(column + row * stride);
    if (rank === GAP) {
      store<u8>(sides + i, i32(gapRank > cut));
      gaps++;
      continue;
    }
    store<u8>(sides + i, i32(rank > cut));
    below = min(below, (u64(cut - rank) << 32) | u64(row));
    above = min(above, (u64(rank - cut - 1) << 32) | u64(row));
  }
  store<i32>(neighbors, i64(below) < 0 ? -1 : i32(below));
  store<i32>(neighbors, i64(above) < 0 ? -1 : i32(above), 4);
  return gaps > 0;
}
