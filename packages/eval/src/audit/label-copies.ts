import { sortedValues } from "@sepal/linalg";
import type { Finding } from "./finding.js";
import { leakingColumn } from "./leaks.js";
import { namesBandOf } from "./names.js";
import type { RankedColumn } from "./ranked-column.js";
import { sortsTarget } from "./sorted-files.js";

/** A copy may be mistyped in this share of the rows that are not of the commonest class. */
const MAX_SLIP_SHARE = 0.03;
/** In fewer rows, columns agree by chance. */
const MIN_ROWS = 20;
/** With fewer values than this, a column that rises with a number may well be its cause. */
const MIN_ROUNDED_VALUES = 20;
/** With fewer of the target's values in a band, they could fall apart by chance. */
const MIN_BAND_VALUES = 4;
/** No honest measurement is expected to order the rows this nearly as the target does. */
const LEAKING_CORRELATION = 0.995;

function sharedRows(column: RankedColumn, target: RankedColumn): Int32Array {
  const rows = new Int32Array(column.ranks.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++)
    if (column.ranks[row] > 0 && target.ranks[row] > 0) rows[count++] = row;
  return rows.subarray(0, count);
}

/** Whether the column has one value for each class. A blank may stand for one of them. */
function renamesClasses(column: RankedColumn, target: RankedColumn): boolean {
  const isBlankAClass = column.count === target.count - 1;
  if (column.count > 2 * target.count || (column.count < target.count && !isBlankAClass))
    return false;
  const rows = sharedRows(isBlankAClass ? target : column, target);
  const pairs = new Map<number, number>();
  const sizes = new Int32Array(target.count + 1);
  for (const row of rows) {
    const pair = column.ranks[row] * sizes.length + target.ranks[row];
    pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
    sizes[target.ranks[row]]++;
  }
  const [values, classes] = [new Set<number>(), new Set<number>()];
  let slips = rows.length;
  for (const [pair, size] of [...pairs].sort((a, b) => b[1] - a[1])) {
    const [value, code] = [Math.floor(pair / sizes.length), pair % sizes.length];
    if (values.has(value) || classes.has(code)) continue;
    values.add(value);
    classes.add(code);
    slips -= size;
  }
  const others = rows.length - sizes.reduce((a, b) => Math.max(a, b));
  const isEvidence = rows.length >= Math.max(MIN_ROWS, 2 * target.count, target.present / 2);
  return isEvidence && others > 1 && slips <= MAX_SLIP_SHARE * others;
}

/** The length of the longest subsequence that never falls. */
function longestRise(values: Int32Array): number {
  const ends = new Int32Array(values.length);
  let length = 0;
  for (const value of values) {
    let low = 0;
    let high = length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (ends[middle] <= value) low = middle + 1;
      else high = middle;
    }
    ends[low] = value;
    length = Math.max(length, low + 1);
  }
  return length;
}

/** The correlation of two columns' places among their distinct values. */
function rankCorrelation(a: RankedColumn, b: RankedColumn, rows: Int32Array): number {
  let [sumA, sumB, sumAA, sumBB, sumAB] = [0, 0, 0, 0, 0];
  for (let at = 0; at < rows.length; at++) {
    const x = a.ranks[rows[at]];
    const y = b.ranks[rows[at]];
    sumA += x;
    sumB += y;
    sumAA += x * x;
    sumBB += y * y;
    sumAB += x * y;
  }
  const n = rows.length;
  return (n * sumAB - sumA * sumB) / Math.sqrt((n * sumAA - sumA ** 2) * (n * sumBB - sumB ** 2));
}

/** Whether the column only rises, or only falls, with the target: in another unit, say, or rounded. */
function isMonotoneCopy(column: RankedColumn, target: RankedColumn): boolean {
  if (column.kind !== "number" || Math.min(column.count, target.count) < MIN_ROUNDED_VALUES) {
    return false;
  }
  const rows = sharedRows(column, target);
  const correlation = rankCorrelation(column, target, rows);
  if (rows.length < target.present / 2 || !(Math.abs(correlation) > 0.5)) return false;
  // One key sorts by the target and then by the column, in the direction that they share.
  const span = column.count + 1;
  const keys = new Float64Array(rows).map(
    (row) =>
      target.ranks[row] * span + (correlation > 0 ? column.ranks[row] : span - column.ranks[row]),
  );
  const ordered = new Int32Array(sortedValues(keys).map((key) => key % span));
  // Rows that share a target are in order by construction, so they are no evidence.
  return (
    rows.length - longestRise(ordered) <= MAX_SLIP_SHARE * Math.min(column.count, target.count)
  );
}

/** Whether each of its few values has a range of the target to itself, as low, middle and high do. */
function dividesIntoBands(column: RankedColumn, target: RankedColumn): boolean {
  if (column.count < 2 || target.count < Math.max(MIN_ROWS, MIN_BAND_VALUES * column.count))
    return false;
  const rows = sharedRows(column, target);
  const bands = Array.from({ length: column.count }, () => ({ low: target.count, high: 0 }));
  for (let at = 0; at < rows.length; at++) {
    const band = bands[column.ranks[rows[at]] - 1];
    band.low = Math.min(band.low, target.ranks[rows[at]]);
    band.high = Math.max(band.high, target.ranks[rows[at]]);
  }
  bands.sort((a, b) => a.low - b.low || a.high - b.high);
  return (
    rows.length >= target.present / 2 &&
    bands.every(({ low, high }, at) => high > 0 && (at === 0 || low >= bands[at - 1].high))
  );
}

/** Whether a column restates the target. */
export function isLabelCopy(
  column: RankedColumn,
  target: RankedColumn,
  isNumeric: boolean,
): boolean {
  if (renamesClasses(column, target)) return true;
  // A strong cause divides the target into bands too, so only the name tells a copy from it.
  const isBand = (): boolean =>
    namesBandOf(column.name, target.name) && dividesIntoBands(column, target);
  return isNumeric && (isMonotoneCopy(column, target) || isBand());
}

/** Columns that give a numeric target away. */
export function findNumericLeaks(
  features: readonly RankedColumn[],
  target: RankedColumn,
): Finding[] {
  const tracks = (column: RankedColumn): boolean => {
    const rows = sharedRows(column, target);
    const isOrdered = column.kind !== "string" && rows.length >= MIN_ROWS;
    return isOrdered && Math.abs(rankCorrelation(column, target, rows)) >= LEAKING_CORRELATION;
  };
  return features
    .filter(
      (column) =>
        tracks(column) ||
        sortsTarget(column, target) ||
        dividesIntoBands(column, target) ||
        isLabelCopy(column, target, true),
    )
    .map((column) => leakingColumn(column, target));
}
