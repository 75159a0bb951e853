// In a file that was sorted by its target, whatever numbers the rows gives the target away.
import { range } from "@sepal/models/internal";
import { namesQuantity } from "./names.js";
import { isWhole, type RankedColumn } from "./ranked-column.js";

const MIN_ROWS = 20;
/** With more ties, the order of a column's rows would be the file's and not its own. */
const MIN_DISTINCT_SHARE = 0.9;
/** The share of the way from sorted to shuffled that still counts as sorted. */
const MAX_DISORDER = 0.03;
/** Unless a shuffled target moves this many times as far as a sorted one, sorted may be chance. */
const MIN_CONTRAST = 4;

/** A fixed stand-in for a row drawn at random. */
export function scatteredRow(row: number, rows: number): number {
  return (Math.imul(row, 0x9e3779b1) >>> 0) % rows;
}

/** Whether the target moves hardly further along these rows than it must to pass all its values. */
function isSortedAlong(
  rows: Int32Array,
  { ranks, count }: RankedColumn,
  isNumeric: boolean,
): boolean {
  const distance = (a: number, b: number): number =>
    isNumeric ? Math.abs(ranks[a] - ranks[b]) : Number(ranks[a] !== ranks[b]);
  let [moved, shuffled] = [0, 0];
  for (let at = 1; at < rows.length; at++) {
    moved += distance(rows[at], rows[at - 1]);
    shuffled += distance(rows[at], rows[scatteredRow(at, rows.length)]);
  }
  const least = count - 1;
  return shuffled >= MIN_CONTRAST * count && moved - least <= MAX_DISORDER * (shuffled - least);
}

/** A row for each of the column's values, in their order. None unless it orders nearly all rows. */
function rowsInOrder(column: RankedColumn, target: RankedColumn): Int32Array {
  const { kind, ranks, count } = column;
  if (kind === "string" || count < Math.max(MIN_ROWS, MIN_DISTINCT_SHARE * target.present))
    return range(0, 0);
  const rows = new Int32Array(count + 1).fill(-1);
  for (let row = 0; row < ranks.length; row++) if (target.ranks[row]) rows[ranks[row]] = row;
  return rows.subarray(1).filter((row) => row >= 0);
}

/** Whether sorting by the column would all but sort a numeric target, however many ties that has. */
export function sortsTarget(column: RankedColumn, target: RankedColumn): boolean {
  return isSortedAlong(rowsInOrder(column, target), target, true);
}

/** Whole numbers that rise or fall down the file by any steps, while the target keeps in order. */
export function countsSortedRows(
  column: RankedColumn,
  target: RankedColumn,
  isNumeric: boolean,
): boolean {
  if (!isWhole(column) || namesQuantity(column.name)) return false;
  const rows = rowsInOrder(column, target);
  let rises = 0;
  for (let at = 1; at < rows.length; at++) rises += Number(rows[at] > rows[at - 1]);
  const turns = Math.min(rises, rows.length - 1 - rises);
  return turns <= MAX_DISORDER * rows.length && isSortedAlong(rows, target, isNumeric);
}
