// The terms that a text column is known by, and how often they occur.
import { compareText } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingRows } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { wordsOf } from "./words.js";

export interface Vocabulary {
  /** Words, and pairs of them with a space between. The most frequent come first. */
  readonly terms: readonly string[];
  /** How many of the `rows` texts that were counted have each term. */
  readonly counts: Int32Array;
  readonly rows: number;
}

/** A rarer term cannot be learnt from, and may be a name that a model must not keep. */
export const MIN_TERM_ROWS = 5;
/** Terms are counted in about this many characters, from rows all over the table, to bound memory. */
const COUNTED_CHARACTERS = 8_000_000;
const COUNTED_PER_TEXT = 10_000;
export const TEXTS_PER_PAUSE = 256;

/** The text at a row. A missing one is empty. */
export function textAt({ cols, data, columns }: Features, col: number, row: number): string {
  return columns[col].categories?.[data[row * cols + col]] ?? "";
}

/** Counts the rows that hold each key, and numbers the keys as they are first met. */
class RowCounter<Key> {
  readonly ids = new Map<Key, number>();
  readonly counts: number[] = [];
  readonly #lastRows: number[] = [];

  /** Rows must come in order. Returns the key's number. */
  add(key: Key, row: number): number {
    const id = this.ids.get(key) ?? this.counts.length;
    if (id === this.counts.length) this.ids.set(key, id);
    if (this.#lastRows[id] !== row) this.counts[id] = (this.counts[id] ?? 0) + 1;
    this.#lastRows[id] = row;
    return id;
  }
}

function textsToCount(data: TrainingRows, col: number): string[] {
  const texts = Array.from(weightedRows(data), (row) => textAt(data.features, col, row)).filter(
    Boolean,
  );
  const characters = texts.reduce((sum, { length }) => sum + Math.min(length, COUNTED_PER_TEXT), 0);
  const length = Math.ceil(texts.length / Math.max(1, characters / COUNTED_CHARACTERS));
  return Array.from({ length }, (_, i) =>
    texts[Math.floor((i * texts.length) / length)].slice(0, COUNTED_PER_TEXT),
  );
}

export function* learnVocabulary(
  data: TrainingRows,
  col: number,
  maxTerms: number,
  minRows: number,
): Routine<Vocabulary> {
  const words = new RowCounter<string>();
  const texts: number[][] = [];
  for (const [row, text] of textsToCount(data, col).entries()) {
    texts.push(wordsOf(text).map((word) => words.add(word, row)));
    if (row % TEXTS_PER_PAUSE === 0) yield;
  }
  const spellings = [...words.ids.keys()];
  // Pairs are counted by number, and only those of frequent words, which saves most of the work.
  const pairs = new RowCounter<number>();
  for (const [row, ids] of texts.entries()) {
    for (let i = 1; i < ids.length; i++) {
      const rarer = Math.min(words.counts[ids[i - 1]], words.counts[ids[i]]);
      if (rarer >= minRows) pairs.add(ids[i - 1] * spellings.length + ids[i], row);
    }
    if (row % TEXTS_PER_PAUSE === 0) yield;
  }
  const frequent = <Key>(
    { ids, counts }: RowCounter<Key>,
    spell: (key: Key) => string,
  ): [string, number][] =>
    [...ids.keys()]
      .flatMap((key, id): [string, number][] =>
        counts[id] < minRows ? [] : [[spell(key), counts[id]]],
      )
      .sort(([a], [b]) => compareText(a, b));
  const spellPair = (key: number): string =>
    `${spellings[Math.floor(key / spellings.length)]} ${spellings[key % spellings.length]}`;
  // The sort is stable, so a pair is never kept without its words.
  const kept = [...frequent(words, String), ...frequent(pairs, spellPair)]
    .sort(([, a], [, b]) => b - a)
    .slice(0, maxTerms);
  return {
    terms: kept.map(([term]) => term),
    counts: Int32Array.from(kept, ([, count]) => count),
    rows: texts.length,
  };
}

export function vocabularyRule(): Rule<Vocabulary> {
  return rules.refined(
    rules.fields<Vocabulary>({
      terms: rules.listOf(rules.text()),
      counts: rules.indices(2 ** 31),
      rows: rules.integer(0),
    }),
    "a count of rows for each term",
    ({ terms, counts, rows }) =>
      counts.length === terms.length && counts.every((count) => count <= rows),
  );
}
