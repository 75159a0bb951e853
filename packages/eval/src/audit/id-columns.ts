// Columns that identify rows and do not describe them.
import type { Column } from "@sepal/linalg";
import { idHintOf, namesQuantity } from "./names.js";
import { isWhole, type Profile } from "./profile.js";
import { holdsFreeText } from "./text-columns.js";

/** The share of cells that must be distinct. Real ids repeat a little, as rows get entered twice. */
const MIN_DISTINCT_SHARE = 0.9;
/** Without a telling name: in fewer rows, categories may all differ and counts may rise by chance. */
const MIN_ROWS_UNNAMED = 10;
/** Measurements this close together would repeat: 20 of them all differ less than once in 1,000. */
const COUNTER = { minRows: 20, maxSpanPerRow: 1.5, minDistinctShare: 0.98 };

function extentOf({ values }: Column): { low: number; span: number } {
  let low = Number.POSITIVE_INFINITY;
  let high = Number.NEGATIVE_INFINITY;
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, span: high - low };
}

/** Whether the values start by `latest` and are as dense as row numbers, shuffled or filtered. */
function numbersRows(column: Profile, latest: number): boolean {
  const { low, span } = extentOf(column);
  return column.count === column.present && low >= 0 && low <= latest && span < 2 * column.present;
}

/** Numbers need a name that says so, or none. Text needs no name, unless it is prose. */
export function isIdColumn(column: Profile): boolean {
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

/**
 * Whole numbers that count the rows, from any start and in any order. Years or hours of study may
 * run 1, 2, 3 too, and only their name tells them apart.
 */
export function isRowCounter(column: Profile): boolean {
  const { name, count, present } = column;
  return (
    count >= Math.max(COUNTER.minRows, COUNTER.minDistinctShare * present) &&
    isWhole(column) &&
    extentOf(column).span < COUNTER.maxSpanPerRow * count &&
    !namesQuantity(name)
  );
}
