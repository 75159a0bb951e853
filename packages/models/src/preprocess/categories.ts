import { compareText, sortedValues } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../data/features.js";
import { countCodes } from "../data/rows.js";
import { gatherPresent } from "../statistics/median.js";

/** A text, the stored number of any other kind of cell, or null for a missing value. */
export type Category = string | number | null;

export interface CategoryCount {
  readonly category: Category;
  readonly count: number;
}

/** Numbers in order, then text by code point, then the missing value. */
export function compareCategories(a: Category, b: Category): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === "number") return -1;
  return typeof b === "number" ? 1 : compareText(a, b);
}

/** The position of a category among sorted ones, or -1. */
export function findCategory(sorted: readonly Category[], category: Category): number {
  for (let low = 0, high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    const order = compareCategories(sorted[middle], category);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}

/** A remembered answer is stored this much higher, so that 0 can mean "not asked yet". */
const REMEMBERED = 2;

/** Whole numbers from 0 to below this, as codes mostly are, are counted and looked up by index. */
const SMALL_NUMBERS = 1024;

/** A function from the index of a cell to `slotOf` its category, which is asked once for each code. */
export function slotFinder(
  { rows, data, columns }: Features,
  col: number,
  slotOf: (category: Category, cell: number) => number,
): (cell: number) => number {
  const texts = columns[col].categories;
  const slotsByCode = new Int32Array(texts?.length ?? Math.min(rows, SMALL_NUMBERS));
  return (cell) => {
    const value = data[cell];
    const code = value >>> 0;
    if (code !== value || code >= slotsByCode.length) {
      return slotOf(Number.isNaN(value) ? null : value, cell);
    }
    slotsByCode[code] ||= slotOf(texts ? texts[code] : value, cell) + REMEMBERED;
    return slotsByCode[code] - REMEMBERED;
  };
}

/** Each row's position among sorted categories, or their number if it has another. */
export function categoryCodes(
  features: Features,
  col: number,
  sorted: readonly Category[],
): Int32Array {
  const codeAt = slotFinder(features, col, (category) => {
    const position = findCategory(sorted, category);
    return position < 0 ? sorted.length : position;
  });
  const codes = new Int32Array(features.rows);
  for (let row = 0; row < codes.length; row++) codes[row] = codeAt(row * features.cols + col);
  return codes;
}

/** How many rows hold each code of a text column. */
export function countTexts({ cols, data, columns }: Features, col: number): Int32Array {
  return countCodes(data, columns[col].categories?.length ?? 0, col, cols);
}

/** How many rows hold each small whole number, or undefined if the column has any other. */
function countSmallNumbers({ rows, cols, data }: Features, col: number): Int32Array | undefined {
  const counts = new Int32Array(Math.min(rows, SMALL_NUMBERS));
  for (let cell = col; cell < data.length; cell += cols) {
    const code = data[cell] >>> 0;
    if (code === data[cell] && code < counts.length) counts[code]++;
    else if (!Number.isNaN(data[cell])) return undefined;
  }
  return counts;
}

/** The categories that a column's rows hold, sorted. Unused texts of its dictionary are not among them. */
export function countCategories(features: Features, col: number): CategoryCount[] {
  const texts = features.columns[col].categories;
  const byCode = texts ? countTexts(features, col) : countSmallNumbers(features, col);
  const counts: CategoryCount[] = [];
  if (byCode) {
    byCode.forEach((count, code) => {
      if (count > 0) counts.push({ category: texts?.[code] ?? code, count });
    });
    counts.sort((a, b) => compareCategories(a.category, b.category));
  } else {
    const values = new Float64Array(features.rows);
    const sorted = sortedValues(values.subarray(0, gatherPresent(features, col, values)));
    for (let start = 0, end = 1; start < sorted.length; end++) {
      if (end < sorted.length && sorted[end] === sorted[start]) continue;
      counts.push({ category: sorted[start] + 0, count: end - start });
      start = end;
    }
  }
  const missing = counts.reduce((rest, { count }) => rest - count, features.rows);
  if (missing > 0) counts.push({ category: null, count: missing });
  return counts;
}

function isCategory(value: unknown): value is Category {
  return value === null || typeof value === "string" || Number.isFinite(value);
}

export function categoryRule(): Rule<Category> {
  return rules.rule<Category>("a finite number, a string or null", isCategory);
}

export function sortedCategoriesRule(): Rule<readonly Category[]> {
  return rules.rule(
    "distinct categories in sorted order",
    (list) =>
      Array.isArray(list) &&
      list.every((item, i) => isCategory(item) && (!i || compareCategories(list[i - 1], item) < 0)),
  );
}
