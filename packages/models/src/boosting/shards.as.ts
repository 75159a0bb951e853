// Rows are dealt out to shards in blocks, so that even a sorted table gives each a like part of a
// leaf. One thread at a time works on a shard. No result depends on how many there are: sums of
// integers are exact, and sums of floats are taken by block.
import { CODES } from "./columns.as";
import { LEAF_BYTES } from "./leaf.as";
import { settings } from "./settings.as";
import { CELL_BYTES } from "./sums.as";

export const BLOCK_ROWS = 1024;
/** How many bundles a pass over a leaf's rows serves. Their cells fill the L1 cache. */
export const GROUP = 8;

// Offsets in a shard's scratch memory.
/** A cell for each code of each bundle in a group. All zeros between uses. */
export const TOTALS = 0;
/** A byte for each row of a block and bundle of a group. */
export const BUNDLE_CODES = TOTALS + GROUP * CODES * CELL_BYTES;
/** For each bin, 4 if it goes right and otherwise 0. */
export const GOES_RIGHT = BUNDLE_CODES + GROUP * BLOCK_ROWS;
/** An f64 for each cut, with room for one more before it. */
export const CUT_GAINS = GOES_RIGHT + CODES + 8;
export const SORTED_RATIOS = CUT_GAINS + 8 + CODES * 8;
export const SORTED_BINS = SORTED_RATIOS + CODES * 8;
/** Copies of the latest two leaves. */
export const LEAF_COPIES = SORTED_BINS + CODES * 4;
/** How many of its rows the round's trees learn from, how many it has, and how many sit on their target. */
export const SAMPLED_COUNT = LEAF_COPIES + 2 * LEAF_BYTES;
export const ROW_COUNT = SAMPLED_COUNT + 4;
export const TIE_COUNT = ROW_COUNT + 4;
/** Whole cache lines. */
export const SCRATCH_BYTES = (TIE_COUNT + 4 + 63) & ~63;

export function scratchOf(shard: i32): usize {
  return settings.scratch + shard * SCRATCH_BYTES;
}

/** The first row of the shard's next block. Its first block starts at `shard * BLOCK_ROWS`. */
export function nextBlock(first: i32): i32 {
  return first + settings.shardCount * BLOCK_ROWS;
}

/** A shard's part of a list of rows. */
export function partOf(list: usize, shard: i32): usize {
  return list + usize(shard) * settings.shardRows * 4;
}
