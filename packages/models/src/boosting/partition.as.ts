// The lists of rows that leaves divide among themselves.
import { reserve } from "../tree/layout.as";
import { randomUnit } from "../tree/random.as";
import { binAt, binCountOf, binsOf, MAX_BINS } from "./histogram.as";
import { Leaf, setOf } from "./leaf.as";
import { CATEGORICAL, flagsOf } from "./split.as";

const goesRight = memory.data(MAX_BINS, 16);

let rows: i32 = 0;
/** The training rows, then the held-out rows. */
let allRows: usize = 0;
let trainingCount: i32 = 0;
/** This round's rows: those that its trees learn from, then the riders. */
let roundRows: usize = 0;
let sampledCount: i32 = 0;
let treeRows: usize = 0;
let spare: usize = 0;

export function planRows(list: usize, listCount: i32, training: i32): void {
  rows = listCount;
  allRows = list;
  trainingCount = training;
  roundRows = reserve(rows, 4);
  treeRows = reserve(rows, 4);
  spare = reserve(rows, 4);
}

/** Starts a round, in which each training row takes part with this probability. */
export function sampleRows(share: f64): void {
  memory.copy(roundRows, allRows, rows * 4);
  sampledCount = trainingCount;
  if (share >= 1) return;
  let kept = 0;
  for (let i = 0; i < trainingCount; i++) {
    const row = load<u32>(allRows + i * 4);
    store<u32>(roundRows + kept * 4, row);
    store<u32>(spare + (i - kept) * 4, row);
    kept += i32(randomUnit() < share);
  }
  memory.copy(roundRows + kept * 4, spare, (trainingCount - kept) * 4);
  sampledCount = kept;
}

export function giveAllRows(root: Leaf): void {
  memory.copy(treeRows, roundRows, rows * 4);
  root.rows = treeRows;
  root.rowCount = sampledCount;
  root.riders = treeRows + sampledCount * 4;
  root.riderCount = rows - sampledCount;
}

/** A stable partition with no branch. Returns how many rows go left. */
function partition(list: usize, count: i32, column: usize): i32 {
  let left = list;
  let right = spare;
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const row = load<u32>(at);
    const step = u32(load<u8>(inline.always(binAt(column, row)), goesRight));
    store<u32>(left, row);
    store<u32>(right, row);
    right += step;
    left += 4 - step;
  }
  memory.copy(left, spare, right - spare);
  return i32((left - list) / 4);
}

/** Applies a leaf's split. It keeps the rows that go left, and `sibling` gets the others. */
export function divideRows(leaf: Leaf, sibling: Leaf): void {
  const categorical = flagsOf(leaf.feature) & CATEGORICAL;
  for (let bin = 0, count = binCountOf(leaf.feature); bin < count; bin++) {
    const right = categorical
      ? (i32(load<u8>(setOf(leaf) + (bin >> 3))) >> (bin & 7)) & 1
      : i32(bin > leaf.cut);
    store<u8>(goesRight + bin, right * 4);
  }
  store<u8>(goesRight, i32(leaf.gapsRight) * 4);

  const rowsLeft = partition(leaf.rows, leaf.rowCount, binsOf(leaf.feature));
  const ridersLeft = partition(leaf.riders, leaf.riderCount, binsOf(leaf.feature));
  sibling.rows = leaf.rows + rowsLeft * 4;
  sibling.rowCount = leaf.rowCount - rowsLeft;
  sibling.riders = leaf.riders + ridersLeft * 4;
  sibling.riderCount = leaf.riderCount - ridersLeft;
  leaf.rowCount = rowsLeft;
  leaf.riderCount = ridersLeft;
}

export function addToRows(logits: usize, list: usize, count: i32, value: f64): void {
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const logit = logits + load<u32>(at) * 8;
    store<f64>(logit, load<f64>(logit) + value);
  }
}
