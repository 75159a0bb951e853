// Lays out the open tree's columns for building histograms.
//
// Columns with few bins share a byte, a bundle, so that one addition serves them all. Bundles lie
// in groups of eight, row after row, so a group's cells fit the L1 cache.
import { binsOf, Column, columnAt, drawnColumn } from "./columns.as";
import { settings } from "./settings.as";
import { BLOCK_ROWS, BUNDLE_CODES, GROUP, nextBlock, scratchOf } from "./shards.as";
import { tree } from "./tree-state.as";

/** A bundle's cells are summed up for every leaf, so each must stand for this many rows. */
const ROWS_PER_CODE_AND_LEAF = 2;
const LEAST_ROWS_PER_CODE = 8;
const MOST_ROWS_PER_CODE = 64;

/** A code leaves out the bin for missing values where that is empty. */
export function firstBinOf(column: Column): i32 {
  return i32(!column.hasMissing);
}

function bitsOf(column: Column): i32 {
  return max(1, 32 - clz(column.binCount - firstBinOf(column) - 1));
}

export function bundleStart(bundle: i32): i32 {
  return load<i32>(settings.bundleStarts + bundle * 4);
}

export function bundledColumn(place: i32): i32 {
  return load<i32>(settings.bundled + place * 4);
}

/** The codes of the group that starts with this bundle. */
export function groupAt(first: i32): usize {
  return settings.groups + usize(first) * settings.groupRows;
}

/** Fills one bundle after another, with the narrowest columns first. */
export function formBundles(): void {
  const wanted = ROWS_PER_CODE_AND_LEAF * settings.maxLeaves;
  const rowsPerCode = max(LEAST_ROWS_PER_CODE, min(wanted, MOST_ROWS_PER_CODE));
  const room = min(8, 31 - clz(settings.trainingCount / rowsPerCode));
  let place = 0;
  let bundleCount = 0;
  for (let bits = 1, free = 0; bits <= 8; bits++) {
    for (let index = 0; index < settings.columnsPerTree; index++) {
      if (bitsOf(columnAt(drawnColumn(index))) !== bits) continue;
      if (bits > free) {
        store<i32>(settings.bundleStarts + bundleCount++ * 4, place);
        free = room;
      }
      free -= bits;
      store<i32>(settings.bundled + place++ * 4, drawnColumn(index));
    }
  }
  store<i32>(settings.bundleStarts + bundleCount * 4, place);
  tree.bundleCount = bundleCount;
  for (let bundle = 0; bundle < bundleCount; bundle++) {
    for (let at = bundleStart(bundle + 1) - 1, bits = 0; at >= bundleStart(bundle); at--) {
      columnAt(bundledColumn(at)).bitsAfter = u8(bits);
      bits += bitsOf(columnAt(bundledColumn(at)));
    }
  }
}

/** Writes a bundle's code for `count` rows from `first`. Its first column has the highest bits. */
function encodeBundle(bundle: i32, first: i32, count: i32, codes: usize): void {
  memory.fill(codes, 0, count);
  if (bundle >= tree.bundleCount) return;
  for (let place = bundleStart(bundle); place < bundleStart(bundle + 1); place++) {
    const bins = binsOf(bundledColumn(place)) + first;
    const column = columnAt(bundledColumn(place));
    const shift = i32(column.bitsAfter);
    const firstBin = i8x16.splat(i8(firstBinOf(column)));
    let row = 0;
    do {
      // No code is so long that its bits cross into the next byte, except after the last row.
      const own = i16x8.shl(i8x16.sub(v128.load(bins + row), firstBin), shift);
      v128.store(codes + row, v128.or(v128.load(codes + row), own));
      row += 16;
    } while (row < count);
  }
}

/** Eight rows of two bundles, side by side. */
function zipped(codes: usize): v128 {
  const a = v128.load64_zero(codes);
  const b = v128.load64_zero(codes, BLOCK_ROWS);
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** Transposes a group's codes, eight rows at a time. */
function interleave(codes: usize, count: i32, group: usize): void {
  for (let from = codes, end = codes + count; from < end; from += 8) {
    const ab = inline.always(zipped(from));
    const cd = inline.always(zipped(from + 2 * BLOCK_ROWS));
    const ef = inline.always(zipped(from + 4 * BLOCK_ROWS));
    const gh = inline.always(zipped(from + 6 * BLOCK_ROWS));
    const upperLeft = v128.shuffle<i16>(ab, cd, 0, 8, 1, 9, 2, 10, 3, 11);
    const upperRight = v128.shuffle<i16>(ef, gh, 0, 8, 1, 9, 2, 10, 3, 11);
    const lowerLeft = v128.shuffle<i16>(ab, cd, 4, 12, 5, 13, 6, 14, 7, 15);
    const lowerRight = v128.shuffle<i16>(ef, gh, 4, 12, 5, 13, 6, 14, 7, 15);
    const to = group + (from - codes) * GROUP;
    v128.store(to, v128.shuffle<i32>(upperLeft, upperRight, 0, 4, 1, 5));
    v128.store(to, v128.shuffle<i32>(upperLeft, upperRight, 2, 6, 3, 7), 16);
    v128.store(to, v128.shuffle<i32>(lowerLeft, lowerRight, 0, 4, 1, 5), 32);
    v128.store(to, v128.shuffle<i32>(lowerLeft, lowerRight, 2, 6, 3, 7), 48);
  }
}

/** Writes the codes of a shard's training rows. A short group is padded with code 0. */
export function bundleRows(shard: i32): void {
  const codes = scratchOf(shard) + BUNDLE_CODES;
  for (let first = shard * BLOCK_ROWS; first < settings.trainingCount; first = nextBlock(first)) {
    const count = min(BLOCK_ROWS, settings.trainingCount - first);
    for (let bundle = 0; bundle < tree.bundleCount; bundle += GROUP) {
      for (let member = 0; member < GROUP; member++)
        encodeBundle(bundle + member, first, count, codes + member * BLOCK_ROWS);
      interleave(codes, count, groupAt(bundle) + first * GROUP);
    }
  }
}
