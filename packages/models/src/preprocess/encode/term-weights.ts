// A text as the tf-idf weights of its terms.
import type { Vocabulary } from "./vocabulary.js";
import { wordsOf } from "./words.js";

/** A row's known terms, and their weights, whose squares sum to 1. */
export interface TermWeights {
  readonly indices: readonly number[];
  readonly weights: readonly number[];
}

/** A vocabulary, arranged for looking terms up. */
export interface TermIndex {
  /** A word's position among the terms, and a pair's, by `first * rarities.length + second`. */
  readonly positions: ReadonlyMap<string | number, number>;
  readonly rarities: readonly number[];
}

export function indexTerms({ terms, counts, rows }: Vocabulary): TermIndex {
  const positions = new Map<string | number, number>(terms.map((term, index) => [term, index]));
  terms.forEach((term, index) => {
    const [first, second] = term.split(" ").map((word) => positions.get(word));
    if (first !== undefined && second !== undefined)
      positions.set(first * terms.length + second, index);
  });
  return {
    positions,
    rarities: Array.from(counts, (count) => 1 + Math.log((1 + rows) / (1 + count))),
  };
}

/** A term counts by the logarithm of its repeats, times its rarity among the training texts. */
export function weighTerms(
  words: readonly string[],
  { positions, rarities }: TermIndex,
): TermWeights {
  const found: number[] = [];
  let previous: number | undefined;
  for (const word of words) {
    const index = positions.get(word);
    if (index !== undefined) {
      const pair =
        previous === undefined ? undefined : positions.get(previous * rarities.length + index);
      found.push(index);
      if (pair !== undefined) found.push(pair);
    }
    previous = index;
  }
  const sorted = new Int32Array(found).sort();
  const indices: number[] = [];
  const weights: number[] = [];
  let squares = 0;
  for (let start = 0, end = 1; start < sorted.length; end++) {
    if (end < sorted.length && sorted[end] === sorted[start]) continue;
    const weight = (1 + Math.log(end - start)) * rarities[sorted[start]];
    indices.push(sorted[start]);
    weights.push(weight);
    squares += weight * weight;
    start = end;
  }
  const length = Math.sqrt(squares);
  for (let i = 0; i < weights.length; i++) weights[i] /= length;
  return { indices, weights };
}

/** Built on first use, so that predicting one row does not index the whole vocabulary again. */
const indexes = new WeakMap<Vocabulary, TermIndex>();

export function weigherOf(vocabulary: Vocabulary): (text: string) => TermWeights {
  const index = indexes.get(vocabulary) ?? indexTerms(vocabulary);
  indexes.set(vocabulary, index);
  return (text) => weighTerms(wordsOf(text), index);
}
