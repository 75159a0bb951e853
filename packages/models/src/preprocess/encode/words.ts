// Text as words. Only Unicode's character classes decide, since dictionaries differ between engines.
import { evenSample, pick } from "../../data/rows.js";

/**
 * A text's words, in lower case. In a script that has no spaces, and in Korean, each character
 * counts as a word. So do emoji, "!" and "?".
 */
export function wordsOf(text: string): string[] {
  // Plain English needs none of Unicode's tables, which take long to compile and to search.
  if (!/[^ -~\s]/.test(text)) return text.toLowerCase().match(/[a-z\d]+(?:'[a-z]+)?|[!?]/g) ?? [];
  const word =
    /[^\p{Z}\p{P}\p{S}\p{C}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]+(?:'[a-z]+)?|[\p{L}\p{N}]\p{M}*|[!?\p{Extended_Pictographic}]/gu;
  return text.normalize("NFKC").toLowerCase().replaceAll("’", "'").match(word) ?? [];
}

/** About one word: two characters of a syllabic script, five of an unspaced alphabet, or a run. */
const ROUGH_WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|[\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]{1,5}|\p{L}[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]*/gu;
const CAPITALISED = /^\p{Lu}/u;
const SAMPLE_TEXTS = 200;
const SAMPLE_CHARACTERS = 200;
/** Names and ids have fewer words than this, on average. */
const MIN_WORDS = 2.75;
/** With titles and middle names they can have up to this many, but then nearly all are capitalised. */
const MAX_NAME_WORDS = 5;
const NAME_CAPITALS = 0.8;

/** Whether a column's distinct texts read as phrases, and not as names, ids or addresses. */
export function isFreeText(texts: readonly string[]): boolean {
  const sample = pick(texts, evenSample(texts.length, SAMPLE_TEXTS));
  const words = sample.flatMap((text) => text.slice(0, SAMPLE_CHARACTERS).match(ROUGH_WORD) ?? []);
  const length = words.length / sample.length;
  const capitals = words.filter((word) => CAPITALISED.test(word)).length / words.length;
  return length > MAX_NAME_WORDS || (length >= MIN_WORDS && capitals < NAME_CAPITALS);
}
