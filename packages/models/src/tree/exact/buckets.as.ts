// Finds a feature's best cut without sorting most rows. Ranks are counted into buckets, the cuts
// between buckets are tried, and only buckets that could hide a better cut are sorted. The result
// is that of a full sort. Two bounds rule buckets out:
//   - Rows never cost less than some of them, so a cut inside a bucket costs at least the rows
//     before the bucket plus the rows after it.
//   - The cost is concave in each class's weight, so it is least where each class in the bucket is
//     wholly on one side: at a corner of the box of possible weights.

import { ENTRY_BYTES, entryOf, keyAt, sortEntries } from "@sepal/linalg/src/rank/sort.as";
import { bestCost, leavesEnough, offerCut } from "./choice.as";
import { runCount } from "./class-runs.as";
import { moveAllRight, movedLeft, moveLeft, SIDE_BYTES, sideCosts, totalCost } from "./impurity.as";
import { nodeCount, nodeSamples, SAMPLE_BYTES } from "./samples.as";
import { settings } from "./settings.as";
import { scanSorted } from "./sorted-scan.as";

export const MAX_BUCKET_BITS = 8;
export const MAX_BUCKETS = 1 << MAX_BUCKET_BITS;
/** A histogram has a cell for each bucket and run: its weight and its count, both f64. */
export const CELL_BYTES = SIDE_BYTES;

/** One feature's buckets in the open node. Bucket `b` holds the ranks from `low + (b << shift)`. */
@unmanaged
export class Buckets {
  /** The samples' ranks, `SAMPLE_BYTES` apart. */
  ranks: usize;
  low: u32;
  shift: i32;
  count: i32;
  histogram: usize;
  /** The sides of the cut before each bucket, laid out as the histogram is. */
  sidesBefore: usize;
  /** The buckets that may hide a better cut. */
  suspects: usize;
  suspectCount: i32;
}

@unmanaged
class Suspect {
  bound: f64;
  bucket: i32;
  rowsBefore: i32;
  rows: i32;
}

export const SUSPECT_BYTES = 24;
const MAX_CORNER_RUNS = 10;

const isCollected = memory.data(MAX_BUCKETS, 16);
const nextEntry = memory.data(MAX_BUCKETS * 4, 16);
const cornerRuns = memory.data(MAX_CORNER_RUNS * 4, 16);

/** Offers the cut after each bucket, and lists the buckets that need a closer look. */
export function scanBetweenBuckets(buckets: Buckets): void {
  const bucketBytes = runCount * CELL_BYTES;
  const shift = buckets.shift;
  const minLeaf = settings.minSamplesLeaf;
  const checksEdges = i32(minLeaf > 1);
  let cell = buckets.histogram;
  let side = buckets.sidesBefore;
  let next = buckets.suspects;
  let rowsLeft = 0;
  let costBefore: f64 = 0;
  moveAllRight(side);
  for (let bucket = 0, count = buckets.count; bucket < count; bucket++) {
    let sum = f64x2.splat(0);
    let most = sum;
    for (const end = side + bucketBytes; side < end; side += SIDE_BYTES, cell += CELL_BYTES) {
      v128.store(side + bucketBytes, inline.always(movedLeft(v128.load(side), load<f64>(cell))));
      sum = f64x2.add(sum, v128.load(cell));
      most = f64x2.pmax(most, v128.load(cell));
    }
    const rows = i32(f64x2.extract_lane(sum, 1));
    const costs = inline.always(sideCosts(side));
    const suspect = changetype<Suspect>(next);
    suspect.bound = costBefore + f64x2.extract_lane(costs, 1);
    suspect.bucket = bucket;
    suspect.rowsBefore = rowsLeft;
    suspect.rows = rows;
    // A bucket of one class hides no better cut, unless a cut at its end leaves too few rows.
    let hidesCuts = i32(f64x2.extract_lane(most, 1) < f64x2.extract_lane(sum, 1));
    if (checksEdges)
      hidesCuts |=
        i32(rows > 0) & (i32(rowsLeft < minLeaf) | i32(nodeCount - rowsLeft - rows < minLeaf));
    next += hidesCuts * SUSPECT_BYTES;
    rowsLeft += rows;
    costBefore = f64x2.extract_lane(costs, 0);
    if (totalCost(costs) <= bestCost && leavesEnough(rowsLeft)) {
      offerCut(totalCost(costs), buckets.low + ((bucket + 1) << shift) - 1);
    }
  }
  buckets.suspectCount = shift > 0 ? i32((next - buckets.suspects) / SUSPECT_BYTES) : 0;
}

/** Visits the corners in Gray code order, unless they outnumber the rows. Both ends were offered. */
function hasCheaperCorner(buckets: Buckets, suspect: Suspect): bool {
  if (
    settings.minSamplesLeaf > 1 &&
    !(leavesEnough(suspect.rowsBefore) && leavesEnough(suspect.rowsBefore + suspect.rows))
  )
    return true;
  const offset = suspect.bucket * runCount * CELL_BYTES;
  const cells = buckets.histogram + offset;
  const sides = settings.sides;
  let present = 0;
  for (let run = 0; run < runCount; run++) {
    v128.store(
      sides + run * SIDE_BYTES,
      v128.load(buckets.sidesBefore + offset + run * SIDE_BYTES),
    );
    store<i32>(cornerRuns + present * 4, run);
    present += i32(load<f64>(cells + run * CELL_BYTES, 8) > 0);
    if (present === MAX_CORNER_RUNS) return true;
  }
  const corners = 1 << present;
  if (corners > 2 * suspect.rows) return true;
  for (let i = 1; i < corners; i++) {
    const corner = i ^ (i >> 1);
    const run = load<i32>(cornerRuns + ctz(i) * 4);
    const direction = f64((((corner >> ctz(i)) & 1) << 1) - 1);
    inline.always(moveLeft(sides, run, direction * load<f64>(cells + run * CELL_BYTES)));
    if (totalCost(inline.always(sideCosts(sides))) <= bestCost && corner !== corners - 1)
      return true;
  }
  return false;
}

/** Keeps the suspects that could still win, gives each its place in `entries`, and returns their end. */
function dropHopelessSuspects(buckets: Buckets): usize {
  let kept = buckets.suspects;
  let entry = settings.entries;
  for (let i = 0; i < buckets.suspectCount; i++) {
    const at = buckets.suspects + i * SUSPECT_BYTES;
    const suspect = changetype<Suspect>(at);
    if (suspect.bound > bestCost || !hasCheaperCorner(buckets, suspect)) continue;
    store<u8>(isCollected + suspect.bucket, ENTRY_BYTES);
    store<usize>(nextEntry + suspect.bucket * 4, entry);
    entry += suspect.rows * ENTRY_BYTES;
    v128.store(kept, v128.load(at));
    changetype<Suspect>(kept).rows = suspect.rows;
    kept += SUSPECT_BYTES;
  }
  return kept;
}

/** Groups the samples of the suspects in `entries`, keyed by their rank less `low`. */
function collectSuspects(ranks: usize, low: u32, shift: i32): void {
  let found = settings.spareEntries;
  const end = nodeSamples + nodeCount * SAMPLE_BYTES;
  const toRank = ranks - nodeSamples;
  for (let sample = nodeSamples; sample < end; sample += SAMPLE_BYTES) {
    const key = load<u32>(sample + toRank) - low;
    store<u64>(found, entryOf(key, u32(sample)));
    found += load<u8>(key >> shift, isCollected);
  }
  for (let entry = settings.spareEntries; entry < found; entry += ENTRY_BYTES) {
    const next = nextEntry + (keyAt(entry) >> shift) * 4;
    const target = load<usize>(next);
    store<u64>(target, load<u64>(entry));
    store<usize>(next, target + ENTRY_BYTES);
  }
}

/** Offers the cuts inside buckets. The better the best cut is by now, the less there is to do. */
export function scanWithinBuckets(buckets: Buckets): void {
  const end = dropHopelessSuspects(buckets);
  if (end === buckets.suspects) return;
  collectSuspects(buckets.ranks, buckets.low, buckets.shift);
  for (let at = buckets.suspects; at < end; at += SUSPECT_BYTES) {
    const suspect = changetype<Suspect>(at);
    const first = load<usize>(nextEntry + suspect.bucket * 4) - suspect.rows * ENTRY_BYTES;
    const sides = buckets.sidesBefore + suspect.bucket * runCount * SIDE_BYTES;
    store<u8>(isCollected + suspect.bucket, 0);
    sortEntries(first, suspect.rows, buckets.shift, settings.spareEntries);
    scanSorted(first, suspect.rows, sides, suspect.rowsBefore, buckets.low);
  }
}

/** Offers one feature's cuts by sorting all samples, which is quicker for few. */
export function scanAll(ranks: usize, bits: i32): void {
  const entries = settings.entries;
  for (let i = 0; i < nodeCount; i++) {
    const offset = i * SAMPLE_BYTES;
    store<u64>(
      entries + i * ENTRY_BYTES,
      entryOf(load<u32>(ranks + offset), u32(nodeSamples + offset)),
    );
  }
  sortEntries(entries, nodeCount, bits, settings.spareEntries);
  moveAllRight(settings.sides);
  scanSorted(entries, nodeCount, settings.sides, 0, 0);
}
