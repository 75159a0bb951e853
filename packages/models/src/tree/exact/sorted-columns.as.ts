// The open node's samples in the order of a column, as a list of entries. An entry's key is a rank,
// and its payload is the address of the sample's residual.
//
// Where most columns are tried, they are sorted once, at the root, and each split divides the lists
// between its children. There is one slot more than there are columns, and every level moves each
// list down one slot, into the one that was just vacated. A node owns the same stretch of every slot.
import {
  bitLength,
  ENTRY_BYTES,
  entryOf,
  keyAt,
  payloadAt,
  sortEntries,
} from "@sepal/linalg/src/rank/sort.as";
import { nodeCount, nodeSamples, rowOf, SAMPLE_BYTES } from "./samples.as";
import { settings } from "./settings.as";
import { RESIDUAL_BYTES } from "./squared-error.as";
import { columnAt } from "./table.as";

/** Of two samples the first column that varies is as good as any, so they need no other. */
const MAX_UNSORTED = 2;

/** The slot of column 0 in the open node. */
let firstSlot: i32 = 0;

function listIn(slot: i32): usize {
  const start = (nodeSamples - settings.samples) / SAMPLE_BYTES;
  return settings.entries + (slot * settings.rows + start) * ENTRY_BYTES;
}

/** Column -1 is the vacant slot. */
function presortedList(col: i32): usize {
  const slot = firstSlot + col;
  const slots = settings.cols + 1;
  return listIn(slot - i32(slot >= slots) * slots + i32(slot < 0) * slots);
}

function sortColumn(col: i32, list: usize): void {
  const ranks = columnAt(col);
  const residuals = settings.residuals;
  const samples = nodeSamples;
  let bits: u32 = 0;
  for (let i = 0, count = nodeCount; i < count; i++) {
    const rank = load<u32>(ranks + rowOf(samples + i * SAMPLE_BYTES) * 4);
    store<u64>(list + i * ENTRY_BYTES, entryOf(rank, u32(residuals + i * RESIDUAL_BYTES)));
    bits |= rank;
  }
  sortEntries(list, nodeCount, bitLength(bits), settings.spareEntries);
}

function isPresorted(count: i32): bool {
  return settings.presorts && count > MAX_UNSORTED;
}

/** Finds the open node's lists. */
export function openColumns(depth: i32): void {
  firstSlot = settings.cols - (depth % (settings.cols + 1));
  if (depth > 0 || !isPresorted(nodeCount)) return;
  for (let col = 0; col < settings.cols; col++) sortColumn(col, presortedList(col));
}

/** A column's list. The list `kept` stays as it is. */
export function sortedColumn(col: i32, kept: usize): usize {
  if (isPresorted(nodeCount)) return presortedList(col);
  const list = listIn(i32(kept === listIn(0)));
  sortColumn(col, list);
  return list;
}

/** Writes over each residual, which has served, its address in the child and a mask that is set on the right. */
function noteDestinations(): void {
  const residuals = settings.residuals;
  const sides = settings.goesRight;
  for (let i = 0, rights = 0, count = nodeCount; i < count; i++) {
    const right = i32(load<u8>(sides + i));
    const place = select(rights, i - rights, right);
    store<usize>(residuals + i * RESIDUAL_BYTES, residuals + place * RESIDUAL_BYTES);
    store<i32>(residuals + i * RESIDUAL_BYTES, -right, 4);
    rights += right;
  }
}

function divideList(from: usize, left: usize, right: usize): void {
  for (const end = from + nodeCount * ENTRY_BYTES; from < end; from += ENTRY_BYTES) {
    const destination = payloadAt(from);
    const isRight = load<u32>(destination, 4);
    const to = select(right, left, isRight);
    store<u32>(to, load<u32>(destination));
    store<u32>(to, keyAt(from), 4);
    right += isRight & ENTRY_BYTES;
    left += ~isRight & ENTRY_BYTES;
  }
}

/** Gives the children their lists, by `goesRight`. */
export function divideColumns(leftCount: i32): void {
  if (!isPresorted(max(leftCount, nodeCount - leftCount))) return;
  noteDestinations();
  for (let col = 0, to = presortedList(-1); col < settings.cols; col++) {
    const from = presortedList(col);
    divideList(from, to, to + leftCount * ENTRY_BYTES);
    to = from;
  }
}
