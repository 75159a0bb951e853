// The lists of rows that leaves divide among themselves.
import { randomUnit } from "../tree/random.as";
import { binsOf, CODES, columnAt } from "./columns.as";
import { Leaf, setOf } from "./leaf.as";
import { settings } from "./settings.as";

/** For each bin, 4 if it goes right and otherwise 0. */
const goesRight = memory.data(CODES, 16);

/** How many of `roundRows` the round's trees learn from. The unused rows follow them. */
let sampledCount: i32 = 0;

/** Lists a round's rows. Each training row takes part with the chance `subsample`. */
export function sampleRows(): void {
  const list = settings.roundRows;
  const spare = settings.spareRows;
  const count = settings.trainingCount;
  const share = settings.subsample;
  let kept = 0;
  for (let row = 0; row < count; row++) {
    store<u32>(list + kept * 4, row);
    store<u32>(spare + (row - kept) * 4, row);
    kept += i32(share >= 1 || inline.always(randomUnit()) < share);
  }
  memory.copy(list + kept * 4, spare, (count - kept) * 4);
  for (let i = 0; i < settings.heldOutCount; i++)
    store<u32>(list + (count + i) * 4, settings.heldOutStart + i);
  sampledCount = kept;
}

export function giveAllRows(root: Leaf): void {
  const count = settings.trainingCount + settings.heldOutCount;
  memory.copy(settings.treeRows, settings.roundRows, count * 4);
  root.rows = settings.treeRows;
  root.rowCount = sampledCount;
  root.unused = settings.treeRows + sampledCount * 4;
  root.unusedCount = count - sampledCount;
}

/** A stable partition with no branch. Returns how many rows go left. */
function partition(list: usize, count: i32, bins: usize): i32 {
  const spare = settings.spareRows;
  let left = list;
  let right = spare;
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const row = load<u32>(at);
    const step = u32(load<u8>(u32(load<u8>(bins + row)), goesRight));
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
  const column = columnAt(leaf.feature);
  for (let bin = 0; bin < column.binCount; bin++) {
    const right = column.categorical
      ? (i32(load<u8>(setOf(leaf) + (bin >> 3))) >> (bin & 7)) & 1
      : i32(bin > leaf.cut);
    store<u8>(goesRight + bin, right * 4);
  }
  store<u8>(goesRight, i32(leaf.missingRight) * 4);

  const rowsLeft = partition(leaf.rows, leaf.rowCount, binsOf(leaf.feature));
  const unusedLeft = partition(leaf.unused, leaf.unusedCount, binsOf(leaf.feature));
  sibling.rows = leaf.rows + rowsLeft * 4;
  sibling.rowCount = leaf.rowCount - rowsLeft;
  sibling.unused = leaf.unused + unusedLeft * 4;
  sibling.unusedCount = leaf.unusedCount - unusedLeft;
  leaf.rowCount = rowsLeft;
  leaf.unusedCount = unusedLeft;
}

export function addToRows(scores: usize, list: usize, count: i32, value: f64): void {
  for (let at = list, end = list + count * 4; at < end; at += 4) {
    const score = scores + load<u32>(at) * 8;
    store<f64>(score, load<f64>(score) + value);
  }
}
