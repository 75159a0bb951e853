// Columns that identify rows and do not describe them.
import type { Column } from "@sepal/linalg";
import { sortedValues } from "@sepal/linalg";
import { idHintOf, namesQuantity } from "./names.js";
import { isWhole, type RankedColumn } from "./ranked-column.js";
import { holdsFreeText } from "./text-columns.js";

/** The share of cells that must be distinct. Real ids repeat a little, as rows get entered twice. */
const MIN_DISTINCT_SHARE = 0.9;
/** Without a telling name: in fewer rows, categories may all differ and counts may rise by chance. */
const MIN_ROWS_UNNAMED = 10;
/**
 * Measurements that should have 6.6 equal pairs have none about once in 1,000. A counter may have a
 * tenth of any further ones, as rows get entered twice.
 */
const COUNTER = { minRows: 20, minChancePairs: 6.6, shareOfChance: 0.1, minDistinctShare: 0.98 };

export function extentOf({ values }: Column): { low: number; span: number } {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, span: high - low };
}

/** Whether the values start by `latest` and are as dense as row numbers, shuffled or filtered. */
function numbersRows(column: RankedColumn, latest: number): boolean {
  const { low, span } = extentOf(column);
  return column.count === column.present && low >= 0 && low <= latest && span < 2 * column.present;
}

/** Numbers need a name that says so, or none. Text needs no name, unless it is prose. */
export function isIdColumn(column: RankedColumn): boolean {
  const { name, kind, count, present } = column;
  if (count < 2 || count < MIN_DISTINCT_SHARE * present) return false;
  const hint = idHintOf(name);
  if (kind === "string") {
    return (
      hint === "id" || ((hint === "maybe" || present >= MIN_ROWS_UNNAMED) && !holdsFreeText(column))
    );
  }
  if (hint === "none" || !isWhole(column)) return false;
  if (hint === "maybe") return numbersRows(column, present);
  return hint === "id" || (present >= MIN_ROWS_UNNAMED && numbersRows(column, 1));
}

/** Whether most values are one and the same step above the next lower one. */
function risesEvenly({ values }: Column): boolean {
  const sorted = sortedValues(values);
  const steps = sorted
    .subarray(1)
    .map((value, at) => value - sorted[at])
    .filter(Boolean);
  const least = steps.reduce((a, b) => Math.min(a, b));
  return 2 * steps.filter((step) => step === least).length >= steps.length;
}

/**
 * Whole numbers that count the rows, from any start, by any step and in any order. Years or hours
 * of study may run 1, 2, 3 too, and only their name tells them apart.
 */
export function isRowCounter(column: RankedColumn): boolean {
  const { name, count, present } = column;
  if (count < Math.max(COUNTER.minRows, COUNTER.minDistinctShare * present)) return false;
  if (!isWhole(column) || namesQuantity(name)) return false;
  // Evenly spread values have the fewest equal pairs, so any measurement has at least these.
  const chancePairs = present ** 2 / (2 * extentOf(column).span);
  const repeatsAllowed = COUNTER.shareOfChance * (chancePairs - COUNTER.minChancePairs);
  return present - count <= repeatsAllowed && risesEvenly(column);
}
