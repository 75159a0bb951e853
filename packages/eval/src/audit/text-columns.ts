// What a column of text holds: prose, or e-mail addresses.
import type { Column } from "@sepal/linalg";

const PART = String.raw`[^\s@<>()[\],;:"'=/\\]`;
/** It starts only at the start of a word, so a long word is scanned once. Messages cut with "…". */
const ADDRESS = new RegExp(String.raw`(?<!${PART})${PART}+@(?=${PART}*[.…])${PART}*(?<!\.)`, "gu");

const SAMPLED_TEXTS = 200;
/** Names and street addresses have few words, and fewer still in lower case. */
const PROSE = { words: 8, lowerCaseWords: 2 };

/** The text, with "[address]" in the place of every e-mail address. */
export function withholdAddresses(text: string): string {
  return text.includes("@") ? text.replace(ADDRESS, "[address]") : text;
}

/** The mean of a measure over the first distinct texts of a column. */
function meanOverTexts({ values, categories }: Column, measure: (text: string) => number): number {
  if (!categories) return 0;
  const codes = new Set<number>();
  for (let row = 0; row < values.length && codes.size < SAMPLED_TEXTS; row++) {
    if (!Number.isNaN(values[row])) codes.add(values[row]);
  }
  return [...codes].reduce((total, code) => total + measure(categories[code]), 0) / codes.size;
}

export function isFreeText(column: Column): boolean {
  const meanCount = (pattern: RegExp): number =>
    meanOverTexts(column, (text) => text.match(pattern)?.length ?? 0);
  return meanCount(/\S+/g) >= PROSE.words || meanCount(/(?:^|\s)\p{Ll}/gu) >= PROSE.lowerCaseWords;
}

export function isAddressColumn(column: Column): boolean {
  const share = meanOverTexts(column, (text) => Number(withholdAddresses(text) !== text));
  return share >= 0.5 && !isFreeText(column);
}
