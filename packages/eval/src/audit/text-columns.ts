// What a column of text holds: prose, or e-mail addresses.
import type { Column } from "@sepal/linalg";
import { isFreeText } from "@sepal/models/internal";

const PART = String.raw`[^\s@<>()[\],;:"'=/\\]`;
/** It starts only at the start of a word, so a long word is scanned once. Messages cut with "…". */
const ADDRESS = new RegExp(String.raw`(?<!${PART})${PART}+@(?=${PART}*[.…])${PART}*(?<!\.)`, "gu");

const SAMPLED_TEXTS = 200;

/** The text, with "[address]" in the place of every e-mail address. */
export function withholdAddresses(text: string): string {
  return text.includes("@") ? text.replace(ADDRESS, "[address]") : text;
}

/** The first distinct texts of a column. Its categories may have some that no row uses. */
function sampleTexts({ values, categories }: Column): string[] {
  if (!categories) return [];
  const codes = new Set<number>();
  const most = Math.min(SAMPLED_TEXTS, categories.length);
  for (let row = 0; row < values.length && codes.size < most; row++) {
    if (!Number.isNaN(values[row])) codes.add(values[row]);
  }
  return [...codes].map((code) => categories[code]);
}

/** Whether a model would read the column word by word. */
export function holdsFreeText(column: Column): boolean {
  return isFreeText(sampleTexts(column));
}

/** Whether most values are an address, with or without its owner's name. */
export function isAddressColumn(column: Column): boolean {
  const texts = sampleTexts(column);
  const addresses = texts.filter((text) => withholdAddresses(text) !== text);
  if (addresses.length === 0 || 2 * addresses.length < texts.length) return false;
  return !isFreeText(addresses.map((text) => text.replace(ADDRESS, "")));
}
