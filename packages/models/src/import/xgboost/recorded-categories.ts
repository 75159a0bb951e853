// From version 3.1, XGBoost records the categories of a data frame's columns.
import { categoryTexts } from "../category-texts.js";
import { isIndex } from "../source-model.js";
import type { Field } from "./field.js";

/** Texts are UTF-8, end to end. A column of numbers has no offsets. */
function categoriesIn(column: Field): (string | number)[] {
  const values = column.at("values").numbers();
  if (!column.at("offsets").exists) return values;
  const offsets = column.at("offsets").numbers();
  if (
    !offsets.every(
      (offset, at) => isIndex(offset, values.length + 1) && offset >= (offsets[at - 1] ?? 0),
    )
  )
    column.at("offsets").refuse("rising offsets");
  const bytes = Uint8Array.from(values);
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  try {
    return offsets.slice(1).map((end, at) => decoder.decode(bytes.subarray(offsets[at], end)));
  } catch {
    return column.at("values").refuse("UTF-8");
  }
}

export function recordedCategories(model: Field, columnCount: number): Map<number, string[]> {
  const field = model.at("cats").at("enc");
  const columns = field.optional()?.items() ?? [];
  if (columns.length > 0 && columns.length !== columnCount) field.refuse("one for each column");
  const entries = columns.map((column, col) => [col, categoryTexts(categoriesIn(column))] as const);
  return new Map(entries.filter(([, texts]) => texts.length > 0));
}
