import type { Label } from "../data/labels.js";
import { unsupported } from "./source-model.js";

/** A file's categories as the texts that cells are matched with. */
export function categoryTexts(categories: readonly Label[]): string[] {
  if (categories.some((label) => Number.isInteger(label) && !Number.isSafeInteger(label)))
    throw unsupported("categories that are whole numbers above 2^53", "Train on them as text.");
  const texts = categories.map(String);
  if (new Set(texts).size < texts.length)
    throw unsupported("a column in which two categories are spelt alike, such as 1 and '1'");
  return texts;
}
