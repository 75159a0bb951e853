// A column's texts as numbered terms. Every fold reads the same texts, so each is split only once.
import type { FeatureColumn } from "../../data/features.js";
import { mixBits } from "../../statistics/hash.js";
import { countRepeats, type TermCounts } from "./term-weights.js";
import { wordsOf } from "./words.js";

/** Stands for the second word of a term that has only one, and for the end of a chain. */
const NONE = -1;
/** To bound memory, a corpus whose texts have this many terms in all is full. */
const MAX_SIZE = 2 ** 22;
const MAX_CHAINS = 2 ** 20;
const CHAINS_PER_TEXT = 64;

/** Numbers words, and pairs of them, as they are first met. */
export class Corpus {
  /** The terms of each text that was read, by its code. */
  readonly #texts: (TermCounts | undefined)[];
  #size = 0;
  readonly #words = new Map<string, number>();
  /** For each term, a word's spelling or the number of a pair's first word. */
  readonly #firsts: (string | number)[] = [];
  readonly #seconds: number[] = [];
  // Pairs are found by hashing into chains, which is several times quicker than a Map of their keys.
  readonly #heads: Int32Array;
  readonly #links: number[] = [];
  readonly #zeros: number[] = [];

  constructor(textCount: number) {
    this.#texts = new Array(textCount);
    const chains = Math.min(MAX_CHAINS, 2 ** (32 - Math.clz32(textCount)) * CHAINS_PER_TEXT);
    this.#heads = new Int32Array(chains).fill(NONE);
  }

  get termCount(): number {
    return this.#firsts.length;
  }

  get isFull(): boolean {
    return this.#size > MAX_SIZE;
  }

  isPair(term: number): boolean {
    return this.#seconds[term] !== NONE;
  }

  /** A word, or two with a space between. */
  spell(term: number): string {
    const first = this.#firsts[term];
    if (typeof first === "string") return first;
    return [this.#firsts[first], this.#firsts[this.#seconds[term]]].join(" ");
  }

  has(code: number): boolean {
    return this.#texts[code] !== undefined;
  }

  /** With a code, the terms are kept for the next time. */
  read(text: string, code?: number): TermCounts {
    if (code === undefined) return this.#split(text);
    this.#texts[code] ??= this.#split(text);
    return this.#texts[code];
  }

  #split(text: string): TermCounts {
    const words = wordsOf(text);
    const found: number[] = [];
    for (let i = 0, previous = NONE; i < words.length; i++) {
      const word = this.#numberWord(words[i]);
      found.push(word);
      if (i > 0) found.push(this.#numberPair(previous, word));
      previous = word;
    }
    this.#size += found.length;
    return countRepeats(found, this.#zeros);
  }

  #numberWord(word: string): number {
    let term = this.#words.get(word);
    if (term === undefined) {
      term = this.#add(word, NONE, NONE);
      this.#words.set(word, term);
    }
    return term;
  }

  #numberPair(first: number, second: number): number {
    const chain = mixBits(mixBits(0, first), second) & (this.#heads.length - 1);
    for (let term = this.#heads[chain]; term !== NONE; term = this.#links[term]) {
      if (this.#seconds[term] === second && this.#firsts[term] === first) return term;
    }
    this.#heads[chain] = this.#add(first, second, this.#heads[chain]);
    return this.#heads[chain];
  }

  #add(first: string | number, second: number, link: number): number {
    this.#seconds.push(second);
    this.#links.push(link);
    this.#zeros.push(0);
    return this.#firsts.push(first) - 1;
  }
}

/** A column is made afresh from the caller's table, and shared by its folds. So is its corpus. */
const corpora = new WeakMap<FeatureColumn, Corpus>();

/** One that is full is begun again. */
export function corpusOf(column: FeatureColumn): Corpus {
  let corpus = corpora.get(column);
  if (!corpus || corpus.isFull) {
    corpus = new Corpus(column.categories?.length ?? 0);
    corpora.set(column, corpus);
  }
  return corpus;
}

export function knownCorpusOf(column: FeatureColumn): Corpus | undefined {
  return corpora.get(column);
}
