// A text as the tf-idf weights of its terms.
import { wordsOf } from "./words.js";

export interface Vocabulary {
  /** Words, and pairs of them with a space between. The most frequent come first. */
  readonly terms: readonly string[];
  /** How many of the `rows` texts that were counted have each term. */
  readonly counts: Int32Array;
  readonly rows: number;
}

/** A text's distinct terms, in the order in which it first has them. */
export interface TermCounts {
  readonly indices: readonly number[];
  readonly repeats: readonly number[];
}

/** A text's known terms, and their weights, whose squares sum to 1. */
export interface TermWeights {
  readonly indices: readonly number[];
  readonly weights: readonly number[];
}

/** `zeros` has a place for each term, and is left as it was. */
export function countRepeats(found: readonly number[], zeros: number[]): TermCounts {
  const indices: number[] = [];
  const repeats: number[] = [];
  for (let i = 0; i < found.length; i++) if (zeros[found[i]]++ === 0) indices.push(found[i]);
  for (let i = 0; i < indices.length; i++) {
    repeats.push(zeros[indices[i]]);
    zeros[indices[i]] = 0;
  }
  return { indices, repeats };
}

export function raritiesOf({ counts, rows }: Vocabulary): Float64Array {
  return new Float64Array(counts).map((count) => 1 + Math.log((1 + rows) / (1 + count)));
}

/** A term counts by the logarithm of its repeats, times its rarity among the training texts. */
export function weighTerms({ indices, repeats }: TermCounts, rarities: Float64Array): TermWeights {
  const weights: number[] = new Array(indices.length);
  let squares = 0;
  for (let i = 0; i < indices.length; i++) {
    weights[i] = (repeats[i] > 1 ? 1 + Math.log(repeats[i]) : 1) * rarities[indices[i]];
    squares += weights[i] * weights[i];
  }
  const length = Math.sqrt(squares);
  for (let i = 0; i < weights.length; i++) weights[i] /= length;
  return { indices, weights };
}

function newWeigher(vocabulary: Vocabulary): (text: string) => TermWeights {
  const { terms } = vocabulary;
  // A word's position among the terms, and a pair's, by `first * terms.length + second`.
  const positions = new Map<string | number, number>(terms.map((term, index) => [term, index]));
  terms.forEach((term, index) => {
    const [first, second] = term.split(" ").map((word) => positions.get(word));
    if (first !== undefined && second !== undefined)
      positions.set(first * terms.length + second, index);
  });
  const rarities = raritiesOf(vocabulary);
  const zeros = terms.map(() => 0);
  return (text) => {
    const found: number[] = [];
    let previous: number | undefined;
    for (const word of wordsOf(text)) {
      const index = positions.get(word);
      if (index !== undefined) {
        const pair =
          previous === undefined ? undefined : positions.get(previous * terms.length + index);
        found.push(index);
        if (pair !== undefined) found.push(pair);
      }
      previous = index;
    }
    return weighTerms(countRepeats(found, zeros), rarities);
  };
}

/** Built on first use, so that predicting one row does not index the whole vocabulary again. */
const weighers = new WeakMap<Vocabulary, (text: string) => TermWeights>();

export function weigherOf(vocabulary: Vocabulary): (text: string) => TermWeights {
  const weigh = weighers.get(vocabulary) ?? newWeigher(vocabulary);
  weighers.set(vocabulary, weigh);
  return weigh;
}
