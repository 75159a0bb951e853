// The open node's samples in the order of a column, as a list of entries: missing values first, then
// the others from the highest down. An entry's key is its rank, negated, and its payload is the
// address of the sample's residual.
//
// Samples with the column's lowest value are not listed, so the zeros of a one-hot column cost
// nothing. In their room the first and last entries have their key, and the size of what is listed.
//
// Where most columns are tried, they are sorted once, at the root, and each split divides the lists
// between its children. Otherwise a node sorts the columns that it draws, in two slots that take turns.
// A node owns the same stretch of every slot.
import {
  bitLength,
  ENTRY_BYTES,
  entryOf,
  keyAt,
  payloadAt,
  sortEntries,
} from "@sepal/linalg/src/rank/sort.as";
import { featureAt, liveCount } from "./feature-draw.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES } from "./samples.as";
import { settings } from "./settings.as";
import { RESIDUAL_BYTES } from "./squared-error.as";
import { columnAt } from "./table.as";

export const LOWEST_KEY: u32 = u32.MAX_VALUE;

/** Of two samples the first column that varies is as good as any, so they need no other. */
const MAX_UNSORTED = 2;

function listIn(slot: i32): usize {
  const start = (nodeSamples - settings.samples) / SAMPLE_BYTES;
  return settings.entries + (slot * settings.rows + start) * ENTRY_BYTES;
}

/** Marks the end of the entries listed for `count` samples. */
function closeList(list: usize, end: usize, count: i32): void {
  const last = list + (count - 1) * ENTRY_BYTES;
  if (end > last) return;
  const mark = entryOf(LOWEST_KEY, u32(end - list));
  store<u64>(end, mark);
  store<u64>(last, mark);
}

/** The address just past the listed entries. */
export function endOfListed(list: usize): usize {
  const last = list + (nodeCount - 1) * ENTRY_BYTES;
  return keyAt(last) === LOWEST_KEY ? list + payloadAt(last) : last + ENTRY_BYTES;
}

function keyOf(ranks: usize, place: i32): u32 {
  return -load<u32>(ranks + rowOf(nodeSamples + place * SAMPLE_BYTES) * 4);
}

/** The place in the node of a sample that is not listed. There must be one. */
export function placeOfLowest(col: i32): i32 {
  let place = 0;
  while (keyOf(columnAt(col), place) !== LOWEST_KEY) place++;
  return place;
}

function sortColumn(col: i32, list: usize): void {
  const ranks = columnAt(col);
  const residuals = settings.residuals;
  let end = list;
  let bits: u32 = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const key = inline.always(keyOf(ranks, i));
    store<u64>(end, entryOf(key, u32(residuals + i * RESIDUAL_BYTES)));
    end += u32(key !== LOWEST_KEY) * ENTRY_BYTES;
    bits |= -key;
  }
  sortEntries(list, i32((end - list) / ENTRY_BYTES), bitLength(bits), settings.spareEntries);
  closeList(list, end, nodeCount);
}

function isPresorted(count: i32): bool {
  return settings.presorts && count > MAX_UNSORTED;
}

export function presortColumns(): void {
  if (!isPresorted(nodeCount)) return;
  for (let col = 0; col < settings.cols; col++) sortColumn(col, listIn(col));
}

/** A column's list. The list `kept` stays as it is. */
export function sortedColumn(col: i32, kept: usize): usize {
  if (isPresorted(nodeCount)) return listIn(col);
  const list = listIn(i32(kept === listIn(0)));
  sortColumn(col, list);
  return list;
}

/** Writes over each residual, which has served, its address in the child and its step on the right. */
function noteDestinations(): void {
  const residuals = settings.residuals;
  const sides = settings.goesRight;
  for (let i = 0, rights = 0, count = nodeCount; i < count; i++) {
    const right = i32(load<u8>(sides + i));
    const place = select(rights, i - rights, right);
    store<usize>(residuals + i * RESIDUAL_BYTES, residuals + place * RESIDUAL_BYTES);
    store<i32>(residuals + i * RESIDUAL_BYTES, right * ENTRY_BYTES, 4);
    rights += right;
  }
}

/** Each entry is written to both sides and only one side advances, so there is no branch. */
function divideList(list: usize, leftCount: i32): void {
  const spare = settings.spareEntries;
  let left = list;
  let right = spare;
  for (let from = list, end = endOfListed(list); from < end; from += ENTRY_BYTES) {
    const destination = payloadAt(from);
    const entry = entryOf(keyAt(from), load<u32>(destination));
    const step = load<u32>(destination, 4);
    store<u64>(left, entry);
    store<u64>(right, entry);
    right += step;
    left += ENTRY_BYTES - step;
  }
  closeList(list, left, leftCount);
  const rightList = list + leftCount * ENTRY_BYTES;
  let to = rightList;
  for (let from = spare; from < right; from += ENTRY_BYTES, to += ENTRY_BYTES)
    store<u64>(to, load<u64>(from));
  closeList(rightList, to, nodeCount - leftCount);
}

/** Gives the children their lists, by `goesRight`. They have no use for those of constant columns. */
export function divideColumns(leftCount: i32): void {
  if (!isPresorted(max(leftCount, nodeCount - leftCount))) return;
  noteDestinations();
  for (let place = 0; place < liveCount; place++) divideList(listIn(featureAt(place)), leftCount);
}
