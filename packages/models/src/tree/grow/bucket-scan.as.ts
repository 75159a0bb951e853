// Finds a feature's best cut without sorting most rows. Ranks are counted into buckets, and the
// cuts between buckets are tried. A set of rows never costs less than a part of it, so a cut inside
// a bucket costs at least the rows before the bucket plus the rows after it. Only buckets whose
// bound could beat the best cut so far are sorted. The result is that of a full sort.
import { reserve } from "../layout.as";
import { ENTRY_BYTES, entryOf, keyAt, sortEntries } from "../rank/sort.as";
import { bestCost, leavesEnough, minLeaf, offerCut } from "./choice.as";
import { moveAllRight, moveLeft, sideCosts, totalCost } from "./criterion.as";
import { nodeCount, nodeSamples, runCount, SAMPLE_BYTES } from "./samples.as";
import { scanSorted } from "./sorted-scan.as";

export const MAX_BUCKET_BITS = 8;
/** A histogram has a cell for each bucket and run: its weight and its count, both f64. */
export const CELL_BYTES = 16;

const MAX_BUCKETS = 1 << MAX_BUCKET_BITS;
const bounds = memory.data(MAX_BUCKETS * 8, 16);
const rowsBefore = memory.data((MAX_BUCKETS + 1) * 4, 16);
const isOpen = memory.data(MAX_BUCKETS, 16);
const nextEntry = memory.data(MAX_BUCKETS * 4, 16);

let entries: usize = 0;
let spareEntries: usize = 0;

export function planBuckets(rows: i32): void {
  entries = reserve(rows, ENTRY_BYTES);
  spareEntries = reserve(rows, ENTRY_BYTES);
}

function rowsIn(bucket: i32): i32 {
  return load<i32>(rowsBefore + bucket * 4, 4) - load<i32>(rowsBefore + bucket * 4);
}

/** Offers the cut after each bucket, and bounds the cuts inside it. */
function scanBoundaries(histogram: usize, buckets: i32, low: u32, shift: i32): void {
  moveAllRight();
  const runs = runCount;
  let cell = histogram;
  let rowsLeft = 0;
  let costBefore: f64 = 0;
  for (let bucket = 0; bucket < buckets; bucket++) {
    let sum = f64x2.splat(0);
    let most = sum;
    for (let run = 0; run < runs; run++, cell += CELL_BYTES) {
      inline.always(moveLeft(run, load<f64>(cell)));
      sum = f64x2.add(sum, v128.load(cell));
      most = f64x2.pmax(most, v128.load(cell));
    }
    const before = rowsLeft;
    rowsLeft += i32(f64x2.extract_lane(sum, 1));
    const costs = inline.always(sideCosts());
    // A bucket of one class hides no better cut, unless a cut at its end leaves too few rows.
    const mixed = i32(f64x2.extract_lane(most, 1) < f64x2.extract_lane(sum, 1));
    const atEdge = i32(minLeaf > 1) & (i32(before < minLeaf) | i32(nodeCount - rowsLeft < minLeaf));
    const hidesCuts = mixed | (atEdge & i32(rowsLeft > before));
    store<f64>(bounds + bucket * 8, costBefore + f64x2.extract_lane(costs, 1));
    store<u8>(isOpen + bucket, hidesCuts);
    store<i32>(rowsBefore + bucket * 4, rowsLeft, 4);
    costBefore = f64x2.extract_lane(costs, 0);
    if (inline.always(leavesEnough(rowsLeft))) {
      inline.always(offerCut(totalCost(costs), low + ((bucket + 1) << shift) - 1));
    }
  }
}

/** Keeps open the buckets that could still win. Returns one more than the last, or 0. */
function closeHopelessBuckets(buckets: i32): i32 {
  let end = 0;
  let next = entries;
  for (let bucket = 0; bucket < buckets; bucket++) {
    const open = i32(load<u8>(isOpen + bucket)) & i32(load<f64>(bounds + bucket * 8) <= bestCost);
    store<u8>(isOpen + bucket, open);
    store<usize>(nextEntry + bucket * 4, next);
    next += open * rowsIn(bucket) * ENTRY_BYTES;
    end = select(bucket + 1, end, open);
  }
  return end;
}

/** Groups the samples of open buckets in `entries`, keyed by their rank less `low`. */
function collectOpenBuckets(ranks: usize, low: u32, shift: i32): void {
  let found = spareEntries;
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  const toRank = ranks - nodeSamples;
  for (let sample = nodeSamples; sample < end; sample += SAMPLE_BYTES) {
    const key = load<u32>(sample + toRank) - low;
    store<u32>(found, sample);
    store<u32>(found, key, 4);
    found += u32(load<u8>(key >> shift, isOpen)) * ENTRY_BYTES;
  }
  for (let entry = spareEntries; entry < found; entry += ENTRY_BYTES) {
    const next = nextEntry + (keyAt(entry) >> shift) * 4;
    const target = load<usize>(next);
    store<u64>(target, load<u64>(entry));
    store<usize>(next, target + ENTRY_BYTES);
  }
}

/** Offers one feature's cuts. Its ranks are `SAMPLE_BYTES` apart, in the order of the samples. */
export function scanBuckets(ranks: usize, histogram: usize, low: u32, high: u32, shift: i32): void {
  const buckets = i32((high - low) >> shift) + 1;
  scanBoundaries(histogram, buckets, low, shift);
  const end = shift > 0 ? closeHopelessBuckets(buckets) : 0;
  if (end === 0) return;

  collectOpenBuckets(ranks, low, shift);
  moveAllRight();
  for (let bucket = 0; bucket < end; bucket++) {
    if (load<u8>(isOpen + bucket) && load<f64>(bounds + bucket * 8) <= bestCost) {
      const count = rowsIn(bucket);
      const first = load<usize>(nextEntry + bucket * 4) - count * ENTRY_BYTES;
      sortEntries(first, count, shift, spareEntries);
      scanSorted(first, count, load<i32>(rowsBefore + bucket * 4), low);
    } else {
      const cells = histogram + bucket * runCount * CELL_BYTES;
      for (let run = 0; run < runCount; run++)
        inline.always(moveLeft(run, load<f64>(cells + run * CELL_BYTES)));
    }
  }
}

/** Offers one feature's cuts by sorting all samples, which is quicker for few. */
export function scanAll(ranks: usize, bits: i32): void {
  for (let i = 0; i < nodeCount; i++) {
    const offset = i * SAMPLE_BYTES;
    store<u64>(
      entries + i * ENTRY_BYTES,
      entryOf(load<u32>(ranks + offset), u32(nodeSamples + offset)),
    );
  }
  sortEntries(entries, nodeCount, bits, spareEntries);
  moveAllRight();
  scanSorted(entries, nodeCount, 0, 0);
}
