// The terms that a text column is known by, and each row as their tf-idf weights.
import { compareText } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingRows } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { termsOf } from "./words.js";

export interface Vocabulary {
  /** The most frequent first. */
  readonly terms: readonly string[];
  /** How many of the `rows` texts that were counted have each term. */
  readonly counts: Int32Array;
  readonly rows: number;
}

/** A row's known terms, and their weights, whose squares sum to 1. */
export interface TermWeights {
  readonly indices: readonly number[];
  readonly weights: readonly number[];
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

export function* learnVocabulary(
  data: TrainingRows,
  col: number,
  maxTerms: number,
  minRows: number,
): Routine<Vocabulary> {
  const texts = Array.from(weightedRows(data), (row) => textAt(data.features, col, row)).filter(
    Boolean,
  );
  const characters = texts.reduce((sum, { length }) => sum + Math.min(length, COUNTED_PER_TEXT), 0);
  const rows = Math.ceil(texts.length / Math.max(1, characters / COUNTED_CHARACTERS));
  const seen = new Map<string, { count: number; lastRow: number }>();
  for (let row = 0; row < rows; row++) {
    const text = texts[Math.floor((row * texts.length) / rows)];
    for (const term of termsOf(text.slice(0, COUNTED_PER_TEXT))) {
      const entry = seen.get(term);
      if (!entry) seen.set(term, { count: 1, lastRow: row });
      else if (entry.lastRow !== row) {
        entry.count++;
        entry.lastRow = row;
      }
    }
    if (row % TEXTS_PER_PAUSE === 0) yield;
  }
  const frequent: [string, number][] = [];
  seen.forEach(({ count }, term) => {
    if (count >= minRows) frequent.push([term, count]);
  });
  frequent.sort(([a, countA], [b, countB]) => countB - countA || compareText(a, b));
  const kept = frequent.slice(0, maxTerms);
  return {
    terms: kept.map(([term]) => term),
    counts: Int32Array.from(kept, ([, count]) => count),
    rows,
  };
}

/** A term counts by the logarithm of its repeats, times its rarity among the training texts. */
export function weighTerms(
  terms: readonly string[],
  positions: ReadonlyMap<string, number>,
  rarities: ArrayLike<number>,
): TermWeights {
  const repeats = new Map<number, number>();
  for (const term of terms) {
    const index = positions.get(term);
    if (index !== undefined) repeats.set(index, (repeats.get(index) ?? 0) + 1);
  }
  const indices: number[] = [];
  const weights: number[] = [];
  let squares = 0;
  repeats.forEach((count, index) => {
    const weight = (1 + Math.log(count)) * rarities[index];
    indices.push(index);
    weights.push(weight);
    squares += weight * weight;
  });
  const length = Math.sqrt(squares);
  for (let i = 0; i < weights.length; i++) weights[i] /= length;
  return { indices, weights };
}

type Weigher = (text: string) => TermWeights;

/** Built on first use, so that predicting one row does not index the whole vocabulary again. */
const weighers = new WeakMap<Vocabulary, Weigher>();

export function weigherOf(vocabulary: Vocabulary): Weigher {
  let weigher = weighers.get(vocabulary);
  if (!weigher) {
    const { terms, counts, rows } = vocabulary;
    const positions = new Map(terms.map((term, index) => [term, index]));
    const rarities = Float64Array.from(counts, (count) => 1 + Math.log((1 + rows) / (1 + count)));
    weigher = (text) => weighTerms(termsOf(text), positions, rarities);
    weighers.set(vocabulary, weigher);
  }
  return weigher;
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
