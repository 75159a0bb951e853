import { show } from "@sepal/linalg";
import { damaged } from "../source-model.js";

const NUMBER = /^-?(?:\d+(?:\.\d*)?(?:e[+-]?\d+)?|inf|nan)$/i;
const ONLY_DECIMALS = /^[\d .e+-]*$/;

/** The lines of the header or of one tree. Each is `key=value`, or a key alone. */
export class Section {
  readonly #values = new Map<string, string>();
  /** How a message names it. */
  readonly #name: string;

  constructor(text: string, name: string) {
    this.#name = name;
    for (const line of text.split(/\r?\n/)) {
      const [key] = line.split("=", 1);
      if (key && this.#values.has(key)) throw damaged(`${name} has ${show(key)} twice`);
      this.#values.set(key, line.slice(key.length + 1));
    }
  }

  get(key: string): string | undefined {
    return this.#values.get(key);
  }

  /** The words of a line, which must be `count` if that is given. */
  words(key: string, count?: number): string[] {
    const words = this.get(key)?.split(" ").filter(Boolean);
    if (!words) throw damaged(`${this.#name} lacks ${key}`);
    if (words.length === (count ?? words.length)) return words;
    throw damaged(`${this.#name} has ${words.length} values of ${key}, not ${count}`);
  }

  numbers(key: string, count?: number): number[] {
    const words = this.words(key, count);
    const numbers = words.map(Number);
    if (ONLY_DECIMALS.test(this.get(key) ?? "") && !numbers.includes(Number.NaN)) return numbers;
    return words.map((word) => {
      if (!NUMBER.test(word)) throw damaged(`${this.#name} has ${show(word)} in ${key}`);
      return Number(word.replace(/inf/i, "Infinity"));
    });
  }

  /** A whole number of at least `least`. */
  count(key: string, least: number): number {
    const [count] = this.numbers(key, 1);
    if (Number.isSafeInteger(count) && count >= least) return count;
    throw damaged(`${this.#name} has ${count} for ${key}`);
  }
}
