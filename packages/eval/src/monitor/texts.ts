// Text summarised by what many rows share, and that the model holds anyway.
import { compareText, sortedValues } from "@sepal/linalg";
import type { ColumnProfile } from "@sepal/models";
import { evenSample, isFreeText, pick, wordsOf } from "@sepal/models/internal";
import { shareOf, spreadOf } from "./numbers.js";

type TextProfile = Pick<
  ColumnProfile,
  "typical" | "categories" | "unlisted" | "unknown" | "words" | "spread"
>;

/** A category or word of fewer rows, or groups, than this is not listed. */
const LEAST_ROWS = 10;
const LEAST_SOURCES = 3;
const MOST_LISTED = 20;
/** Words are looked for in this many texts, and this far into each. */
const MOST_TEXTS = 1000;
const MOST_CHARACTERS = 300;

/** How often a text occurs. */
interface Occurrence {
  readonly text: string;
  rows: number;
  /** The groups, or else the rows, that have it. Only the first few are kept. */
  readonly sources: number[];
}

function note(occurrences: Map<string, Occurrence>, text: string, source: number): void {
  const occurrence = occurrences.get(text) ?? { text, rows: 0, sources: [] };
  if (occurrence.rows++ === 0) occurrences.set(text, occurrence);
  const { sources } = occurrence;
  if (sources.length < LEAST_SOURCES && !sources.includes(source)) sources.push(source);
}

function commonest(occurrences: Iterable<Occurrence>, held: ReadonlySet<string>): Occurrence[] {
  return [...occurrences]
    .filter(({ rows, sources }) => rows >= LEAST_ROWS && sources.length >= LEAST_SOURCES)
    .filter(({ text }) => held.has(text))
    .sort((a, b) => b.rows - a.rows || compareText(a.text, b.text))
    .slice(0, MOST_LISTED);
}

/** Items from all over a list, few enough to split into words quickly. */
export function thinned<Item>(items: readonly Item[]): Item[] {
  return pick(items, evenSample(items.length, MOST_TEXTS));
}

function openingWords(text: string): string[] {
  return wordsOf(text.slice(0, MOST_CHARACTERS));
}

export function countWithout(words: readonly string[], texts: readonly string[]): number {
  return texts.filter((text) => !openingWords(text).some((word) => words.includes(word))).length;
}

export function lengthsOf(texts: readonly string[]): Float64Array {
  return sortedValues(Float64Array.from(texts, ({ length }) => length));
}

function profileFreeText(
  texts: readonly string[],
  sources: readonly number[],
  held: ReadonlySet<string>,
  margin: number,
): TextProfile {
  const occurrences = new Map<string, Occurrence>();
  const [sample, from] = [thinned(texts), thinned(sources)];
  for (const [at, text] of sample.entries())
    for (const word of new Set(openingWords(text))) note(occurrences, word, from[at]);
  const words = commonest(occurrences.values(), held).map(({ text }) => text);
  const unknown = shareOf(countWithout(words, sample), sample.length);
  return { spread: spreadOf(lengthsOf(texts), margin), words, unknown };
}

/**
 * Leaves each row out in turn, as Good and Turing did. Its category would be unknown if no other
 * source had it, or if that made it as rare as some that the model did not keep.
 */
function countUnknown(occurrences: readonly Occurrence[], held: ReadonlySet<string>): number {
  const dropped = occurrences.reduce(
    (most, { text, rows }) => (held.has(text) ? most : Math.max(most, rows)),
    0,
  );
  return occurrences
    .filter(({ rows, sources }) => sources.length === 1 || rows - 1 <= dropped)
    .reduce((total, { rows }) => total + rows, 0);
}

/** `sources` has each text's group, or else its row. `held` has every text in the model. */
export function profileTexts(
  texts: readonly string[],
  sources: readonly number[],
  held: ReadonlySet<string>,
  margin: number,
): TextProfile {
  const occurrences = new Map<string, Occurrence>();
  for (let at = 0; at < texts.length; at++) note(occurrences, texts[at], sources[at]);
  if (2 * occurrences.size > texts.length && isFreeText([...occurrences.keys()]))
    return profileFreeText(texts, sources, held, margin);
  const all = [...occurrences.values()];
  const listed = commonest(all, held);
  const categories = listed.map(({ text, rows }) => ({ text, share: shareOf(rows, texts.length) }));
  const unlisted = all.reduce(
    (most, each) => (each.rows > most && !listed.includes(each) ? each.rows : most),
    0,
  );
  return {
    ...(categories.length > 0 && { typical: categories[0].text }),
    categories,
    ...(unlisted > 0 && { unlisted: shareOf(unlisted, texts.length) }),
    unknown: shareOf(countUnknown(all, held), texts.length),
  };
}
