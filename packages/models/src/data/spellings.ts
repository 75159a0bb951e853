// The one place where spellings of a category are merged. Estimators and steps compare texts exactly.
import { type Column, looseName } from "@sepal/linalg";
import { categoryFinder, likenesses } from "@sepal/linalg/cells";
import type { Features } from "./features.js";
import { countCodes } from "./rows.js";

/** A spelling in this many rows can be learnt from, so it is a category: bb beside BB. */
const FREQUENT_ROWS = 5;
/** Unless a like one is this many times as common, when it is a slip that recurs in a long table. */
const SLIP_RATIO = 100;
/** Free text is slow to respell, so a longer text is compared only if a frequent one is about as long. */
const SHORT_TEXT = 60;

function countsOf(values: Float64Array, texts: readonly string[]): Map<string, number> {
  const byCode = countCodes(values, texts.length);
  const counts = new Map<string, number>();
  const longest = texts.reduce(
    (most, text, code) => (byCode[code] >= FREQUENT_ROWS ? Math.max(most, 2 * text.length) : most),
    SHORT_TEXT,
  );
  texts.forEach((text, code) => {
    if (text && text.length <= longest && byCode[code] > 0)
      counts.set(text, (counts.get(text) ?? 0) + byCode[code]);
  });
  return counts;
}

/** Each rare spelling that can only mean one commoner category, with that category. */
function variantsOf(counts: ReadonlyMap<string, number>): Map<string, string> {
  const recurring = [...counts].filter(([, count]) => count > 1);
  if (recurring.length === 0) return new Map();
  const rare = new Set<string>();
  for (const keyOf of likenesses(recurring.map(([text]) => text))) {
    const most = new Map<unknown, number>();
    for (const [text, count] of recurring) {
      const key = keyOf(text);
      if (key !== undefined) most.set(key, Math.max(count, most.get(key) ?? 0));
    }
    for (const [text, count] of counts) {
      const ratio = (most.get(keyOf(text)) ?? 0) / count;
      if (ratio >= (count < FREQUENT_ROWS ? 2 : SLIP_RATIO)) rare.add(text);
    }
  }
  if (rare.size === 0) return new Map();
  const find = categoryFinder(recurring.map(([text]) => text).filter((text) => !rare.has(text)));
  return new Map([...rare].map((text) => [text, find(text) ?? text]));
}

/** A training column with one spelling for each category. Blank text is missing. */
export function withOneSpelling(column: Column): Column {
  const { values, categories } = column;
  if (!categories) return column;
  const trimmed = categories.map((text) => text.trim());
  const variants = variantsOf(countsOf(values, trimmed));
  const texts = trimmed.map((text) => variants.get(text) ?? text);
  if (texts.every((text, code) => text && text === categories[code])) return column;
  const codes = new Map<string, number>();
  const recoded = texts.map((text) => {
    if (text && !codes.has(text)) codes.set(text, codes.size);
    return codes.get(text) ?? Number.NaN;
  });
  const merged = values.map((code) => recoded[code] ?? Number.NaN);
  return { ...column, values: merged, categories: [...codes.keys()] };
}

/** Texts as some kinds learnt them in format version 1: in lower case, and missing if blank. */
export function inLowerCase(features: Features): Features {
  if (!features.columns.some(({ categories }) => categories)) return features;
  const data = features.data.slice();
  let { mayHaveMissing } = features;
  const columns = features.columns.map((column, col) => {
    const categories = column.categories?.map(looseName);
    if (!categories) return column;
    for (let cell = col; cell < data.length; cell += features.cols) {
      if (categories[data[cell]] !== "") continue;
      data[cell] = Number.NaN;
      mayHaveMissing = true;
    }
    return { ...column, categories };
  });
  return { ...features, data, columns, mayHaveMissing };
}
