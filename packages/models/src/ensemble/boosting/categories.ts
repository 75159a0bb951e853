// Turns categorical columns into the bins that trees split on: a category's place from 1, or a gap.
import { cellOf, compareText } from "@sepal/linalg";
import type { Features } from "../../contract/features.js";
import type { Rows } from "../../tree/predict/pack-trees.js";

/** Rarer categories count as gaps. They are too few to split on, and may be names that a model must not keep. */
const MIN_CATEGORY_ROWS = 5;

/** For each column, the texts of its categories, or null if it is ordered. */
export type Categories = readonly (readonly string[] | null)[];

function textOf({ columns }: Features, col: number, value: number): string {
  return String(columns[col].kind === "date" ? value : cellOf(columns[col], value));
}

/** A column's most frequent categories among some rows, sorted. */
export function learnCategories(
  features: Features,
  col: number,
  rows: Int32Array,
  most: number,
): string[] {
  const counts = new Map<number, number>();
  for (const row of rows) {
    const value = features.data[row * features.cols + col];
    if (!Number.isNaN(value)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= MIN_CATEGORY_ROWS)
    .map(([value, count]) => ({ text: textOf(features, col, value), count }))
    .sort((a, b) => b.count - a.count || compareText(a.text, b.text))
    .slice(0, most)
    .map(({ text }) => text)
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
  return { rows, cols, data, mayHaveGaps: true };
}
