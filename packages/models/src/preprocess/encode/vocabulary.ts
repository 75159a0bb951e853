// The terms that a text column is known by, and how often they occur.
import { compareText } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Features } from "../../data/features.js";
import { weightedRows } from "../../data/hold-out.js";
import type { TrainingRows } from "../../data/training-set.js";
import type { Routine } from "../../runtime/job.js";
import { remember } from "../../runtime/remember.js";
import { type Corpus, corpusOf, knownCorpusOf } from "./corpus.js";
import {
  raritiesOf,
  type TermCounts,
  type TermWeights,
  type Vocabulary,
  weigherOf,
  weighTerms,
} from "./term-weights.js";

/** A rarer term cannot be learnt from, and may be a name that a model must not keep. */
export const MIN_TERM_ROWS = 5;
/** Terms are counted in about this many characters, from rows all over the table, to bound memory. */
const COUNTED_CHARACTERS = 8_000_000;
const COUNTED_PER_TEXT = 10_000;
export const TEXTS_PER_PAUSE = 256;

const NO_TERMS: TermWeights = { indices: [], weights: [] };

/** How a vocabulary lies in the corpus that it was learnt from. */
interface Placement {
  /** For each of the corpus's terms, 1 more than its position in the vocabulary, or 0. */
  readonly places: Int32Array;
  readonly rarities: Float64Array;
}

/** By corpus first, so that a model does not keep its training texts alive. */
const placements = new WeakMap<Corpus, WeakMap<Vocabulary, Placement>>();

function codesToCount(data: TrainingRows, col: number): number[] {
  const { cols, data: cells, columns } = data.features;
  const { categories = [] } = columns[col];
  const codes = Array.from(weightedRows(data), (row) => cells[row * cols + col]).filter(
    (code) => categories[code],
  );
  const characters = codes.reduce(
    (sum, code) => sum + Math.min(categories[code].length, COUNTED_PER_TEXT),
    0,
  );
  const length = Math.ceil(codes.length / Math.max(1, characters / COUNTED_CHARACTERS));
  return Array.from({ length }, (_, i) => codes[Math.floor((i * codes.length) / length)]);
}

function countRows(counts: Int32Array, { indices }: TermCounts): void {
  for (let i = 0; i < indices.length; i++) counts[indices[i]]++;
}

/** The most frequent first. Among equals words come first, so a pair is never kept without its own. */
function frequentTerms(
  corpus: Corpus,
  counts: Int32Array,
  minRows: number,
): { term: number; text: string; rank: number }[] {
  const frequent = [];
  for (let term = 0; term < counts.length; term++) {
    if (counts[term] < minRows) continue;
    const rank = 2 * counts[term] - Number(corpus.isPair(term));
    frequent.push({ term, text: corpus.spell(term), rank });
  }
  return frequent.sort((a, b) => b.rank - a.rank || compareText(a.text, b.text));
}

function* newVocabulary(
  data: TrainingRows,
  col: number,
  maxTerms: number,
  minRows: number,
): Routine<Vocabulary> {
  const column = data.features.columns[col];
  const corpus = corpusOf(column);
  const texts: TermCounts[] = [];
  for (const code of codesToCount(data, col)) {
    const text = column.categories?.[code] ?? "";
    const isWhole = text.length <= COUNTED_PER_TEXT;
    texts.push(isWhole ? corpus.read(text, code) : corpus.read(text.slice(0, COUNTED_PER_TEXT)));
    if (texts.length % TEXTS_PER_PAUSE === 0) yield;
  }
  const counts = new Int32Array(corpus.termCount);
  for (const text of texts) countRows(counts, text);
  const kept = frequentTerms(corpus, counts, minRows).slice(0, maxTerms);
  const vocabulary = {
    terms: kept.map(({ text }) => text),
    counts: new Int32Array(kept.map(({ term }) => counts[term])),
    rows: texts.length,
  };
  const places = new Int32Array(counts.length);
  for (let position = 0; position < kept.length; position++)
    places[kept[position].term] = position + 1;
  const placed = placements.get(corpus) ?? new WeakMap();
  placements.set(corpus, placed.set(vocabulary, { places, rarities: raritiesOf(vocabulary) }));
  return vocabulary;
}

export function learnVocabulary(
  data: TrainingRows,
  col: number,
  maxTerms: number,
  minRows: number,
): Routine<Vocabulary> {
  return remember(data.features, [newVocabulary, data.weights, col, maxTerms, minRows], () =>
    newVocabulary(data, col, maxTerms, minRows),
  );
}

function knownTerms({ indices, repeats }: TermCounts, places: Int32Array): TermCounts {
  const known = { indices: indices.slice(), repeats: repeats.slice() };
  let count = 0;
  for (let i = 0; i < indices.length; i++) {
    const place = indices[i] < places.length ? places[indices[i]] : 0;
    known.indices[count] = place - 1;
    known.repeats[count] = repeats[i];
    count += Number(place > 0);
  }
  known.indices.length = known.repeats.length = count;
  return known;
}

/** Weighs the text at a row. A missing one is empty. */
export function rowWeigher(
  { cols, data, columns }: Features,
  col: number,
  vocabulary: Vocabulary,
): (row: number) => TermWeights {
  const corpus = knownCorpusOf(columns[col]);
  const placement = corpus && placements.get(corpus)?.get(vocabulary);
  return (row) => {
    const code = data[row * cols + col];
    const text = columns[col].categories?.[code];
    if (!text) return NO_TERMS;
    if (!placement || (corpus.isFull && !corpus.has(code))) return weigherOf(vocabulary)(text);
    return weighTerms(knownTerms(corpus.read(text, code), placement.places), placement.rarities);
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
