// From version 3.1, XGBoost records the categories of a data frame's columns.
import { categoryTexts } from "../category-texts.js";
import { isIndex, type SourceModel } from "../source-model.js";
import type { Field } from "./field.js";

/** Version 3.4, as `versionOf` gives it. */
const SOUND_TEXT = 304;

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

/** Until some release after 3.1, offsets counted characters, which garbles all but ASCII. */
function isGarbled(column: Field, version: number): boolean {
  if (version >= SOUND_TEXT || !column.at("offsets").exists) return false;
  return column
    .at("values")
    .numbers()
    .some((byte) => byte < 0 || byte > 127);
}

export function recordedCategories(
  learner: Field,
  model: Field,
  columnCount: number,
  version: number,
): SourceModel["categories"] {
  const categories = new Map<number, string[] | null>();
  const field = model.at("cats").at("enc");
  if (!field.exists) {
    // Columns that have names came from a data frame, as a rule.
    const isNamed = Boolean(learner.at("feature_names").optional()?.items().length);
    const types = isNamed ? (learner.at("feature_types").optional()?.items() ?? []) : [];
    types.forEach((type, col) => {
      if (type.text() === "c") categories.set(col, null);
    });
    return categories;
  }
  const columns = field.items();
  if (columns.length > 0 && columns.length !== columnCount) field.refuse("one for each column");
  columns.forEach((column, col) => {
    const texts = isGarbled(column, version) ? null : categoryTexts(categoriesIn(column));
    if (texts?.length !== 0) categories.set(col, texts);
  });
  return categories;
}
