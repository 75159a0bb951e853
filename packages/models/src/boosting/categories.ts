// Turns categorical columns into the bins that trees split on: a category's place from 1, or a gap.
import { compareText, looseName } from "@sepal/linalg";
import type { Features } from "../data/features.js";
import type { Rows } from "../tree/predict/pack-trees.js";

/** Rarer categories count as gaps. They are too few to split on, and may be names that a model must not keep. */
const MIN_CATEGORY_ROWS = 5;

/** For each column, the texts of its categories, or null if it is ordered. */
export type Categories = readonly (readonly string[] | null)[];

/** Letter case and outer spaces do not make a new category, as in `autoPrepare`. */
function textOf({ columns }: Features, col: number, value: number): string {
  return looseName(columns[col].categories?.[value] ?? String(value));
}

/** A column's most frequent categories among some rows, sorted. */
export function learnCategories(
  features: Features,
  col: number,
  rows: Int32Array,
  most: number,
): string[] {
  const byValue = new Map<number, number>();
  for (const row of rows) {
    const value = features.data[row * features.cols + col];
    if (!Number.isNaN(value)) byValue.set(value, (byValue.get(value) ?? 0) + 1);
  }
  const byText = new Map<string, number>();
  for (const [value, count] of byValue) {
    const text = textOf(features, col, value);
    byText.set(text, (byText.get(text) ?? 0) + count);
  }
  return [...byText]
    .filter(([text, count]) => text !== "" && count >= MIN_CATEGORY_ROWS)
    .sort(([a, countA], [b, countB]) => countB - countA || compareText(a, b))
    .slice(0, most)
    .map(([text]) => text)
    .sort(compareText);
}

export function encodeCategories(features: Features, categories: Categories): Rows {
  if (!categories.some(Boolean)) return features;
  const { rows, cols } = features;
  const data = features.data.slice();
  categories.forEach((known, col) => {
    if (!known) return;
    const bins = new Map([[Number.NaN, Number.NaN]]);
    for (let cell = col; cell < data.length; cell += cols) {
      let bin = bins.get(data[cell]);
      if (bin === undefined) {
        bin = known.indexOf(textOf(features, col, data[cell])) + 1 || Number.NaN;
        bins.set(data[cell], bin);
      }
      data[cell] = bin;
    }
  });
  return { rows, cols, data, mayHaveMissing: true };
}
