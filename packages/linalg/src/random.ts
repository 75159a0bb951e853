import { SepalError } from "./error.js";
import { show } from "./text.js";

// The constants of the Mersenne Twister, MT19937 (Matsumoto and Nishimura, 1998).
const WORDS = 624;
const SHIFT = 397;
const TWIST = 0x9908b0df | 0;
const SEEDING_MULTIPLIER = 1812433253;

const UINT32_RANGE = 2 ** 32;

export interface ChoiceOptions {
  /**
   * Whether an index may be drawn again.
   * @default true
   */
  readonly replace?: boolean;
  /**
   * The probability of each index, summing to 1.
   * @default all equal
   */
  readonly p?: ArrayLike<number>;
}

/** Seeded random numbers, equal draw for draw to NumPy's `RandomState(seed)`. */
export class Random {
  readonly #state = new Int32Array(WORDS);
  #position = 0;
  #spareNormal: number | undefined;

  constructor(seed = 0) {
    if (!Number.isInteger(seed) || seed < 0 || seed >= UINT32_RANGE) {
      throw new SepalError(
        "invalid-option",
        `A seed must be a whole number from 0 to ${UINT32_RANGE - 1}, not ${show(seed)}.`,
      );
    }
    let word = seed | 0;
    for (let i = 0; i < WORDS; i++) {
      this.#state[i] = word;
      word = (Math.imul(SEEDING_MULTIPLIER, word ^ (word >>> 30)) + i + 1) | 0;
    }
  }

  /** 32 random bits, which also serve as a seed for another generator. */
  uint32(): number {
    // Twisting one word for each draw gives the usual sequence, and a short use stays cheap.
    const state = this.#state;
    const at = this.#position;
    const next = at + 1 < WORDS ? at + 1 : 0;
    const far = at + SHIFT < WORDS ? at + SHIFT : at + SHIFT - WORDS;
    const joined = (state[at] & 0x80000000) | (state[next] & 0x7fffffff);
    let word = state[far] ^ (joined >>> 1) ^ (-(joined & 1) & TWIST);
    state[at] = word;
    this.#position = next;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  /** A number in [low, high), as `uniform` and `random_sample` give. */
  uniform(low = 0, high = 1): number {
    const unit = ((this.uint32() >>> 5) * 2 ** 26 + (this.uint32() >>> 6)) / 2 ** 53;
    return low + (high - low) * unit;
  }

  /** A whole number in [low, high), or in [0, low) with one argument, as `randint` gives. */
  integer(low: number, high?: number): number {
    const start = high === undefined ? 0 : low;
    const range = (high ?? low) - start;
    if (!Number.isInteger(start) || !Number.isInteger(range) || range < 1 || range > UINT32_RANGE) {
      throw new SepalError(
        "invalid-input",
        `integer needs whole bounds from 1 to 2^32 apart, not ${start} and ${high ?? low}.`,
      );
    }
    return start + this.#atMost(range - 1);
  }

  /** A normal deviate, as `normal` gives. The polar method makes two, so one is kept. */
  normal(mean = 0, deviation = 1): number {
    let deviate = this.#spareNormal;
    this.#spareNormal = undefined;
    while (deviate === undefined) {
      const x = this.uniform(-1, 1);
      const y = this.uniform(-1, 1);
      const squaredRadius = x * x + y * y;
      if (squaredRadius >= 1 || squaredRadius === 0) continue;
      const stretch = Math.sqrt((-2 * Math.log(squaredRadius)) / squaredRadius);
      this.#spareNormal = stretch * x;
      deviate = stretch * y;
    }
    return mean + deviation * deviate;
  }

  /** Shuffles in place and returns the same array. */
  shuffle<T extends { length: number; [index: number]: unknown }>(items: T): T {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.#atMost(i);
      const held = items[i];
      items[i] = items[j];
      items[j] = held;
    }
    return items;
  }

  /** The indices below `count` in random order. */
  permutation(count: number): Int32Array {
    const indices = new Int32Array(checkCount(count));
    for (let i = 0; i < count; i++) indices[i] = i;
    return this.shuffle(indices);
  }

  /** `size` indices below `count`. */
  choice(count: number, size: number, { replace = true, p }: ChoiceOptions = {}): Int32Array {
    checkCount(size);
    const available = p ? checkProbabilities(p, count) : checkCount(count);
    if (size > available && (!replace || available === 0)) {
      throw new SepalError(
        "invalid-input",
        `Cannot draw ${size} indices from ${available}${replace ? "" : " without replacement"}.`,
      );
    }
    if (!p && !replace) return this.permutation(count).slice(0, size);
    if (!p) return new Int32Array(size).map(() => this.#atMost(count - 1));
    if (replace) return this.#weighted(p, size);

    const remaining = Float64Array.from(p);
    const chosen = new Set<number>();
    while (chosen.size < size) {
      for (const index of this.#weighted(remaining, size - chosen.size)) {
        chosen.add(index);
        remaining[index] = 0;
      }
    }
    return Int32Array.from(chosen);
  }

  /** Rejection under a bit mask, which has no bias. */
  #atMost(max: number): number {
    if (max === 0) return 0;
    const mask = -1 >>> Math.clz32(max);
    for (;;) {
      const draw = (this.uint32() & mask) >>> 0;
      if (draw <= max) return draw;
    }
  }

  #weighted(weights: ArrayLike<number>, size: number): Int32Array {
    const cumulative = Float64Array.from(weights);
    for (let i = 1; i < cumulative.length; i++) cumulative[i] += cumulative[i - 1];
    const total = cumulative[cumulative.length - 1];
    return new Int32Array(size).map(() => {
      const draw = this.uniform();
      let low = 0;
      for (let high = cumulative.length; low < high; ) {
        const middle = (low + high) >>> 1;
        if (cumulative[middle] / total <= draw) low = middle + 1;
        else high = middle;
      }
      return low;
    });
  }
}

function checkCount(count: number): number {
  if (Number.isInteger(count) && count >= 0) return count;
  throw new SepalError("invalid-input", `A count must be a whole number, not ${show(count)}.`);
}

/** Returns how many indices can be drawn at all. */
function checkProbabilities(p: ArrayLike<number>, count: number): number {
  const values = Array.from(p);
  const total = values.reduce((sum, value) => sum + value, 0);
  if (p.length !== count || values.some((value) => value < 0) || !(Math.abs(total - 1) < 1e-8)) {
    throw new SepalError(
      "invalid-input",
      `p must hold ${count} probabilities that sum to 1, but it is ${show(values)}.`,
    );
  }
  return values.filter((value) => value > 0).length;
}
