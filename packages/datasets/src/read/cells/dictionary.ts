const FNV_PRIME = 0x01000193;
/** Differs between runs, so that no file is slow every time. Codes do not depend on it. */
const HASH_SEED = (Math.random() * 2 ** 32) | 0;
/** V8 copies a slice shorter than this, and makes a longer one point into its parent. */
const SHORTEST_VIEW = 13;

/**
 * Numbers distinct texts in the order first seen. Unlike a Map, it looks up part of a string
 * without cutting it out, and holds more than 2^24 entries.
 */
export class Dictionary {
  readonly texts: string[] = [];
  /** Open addressing. Each slot is a hash, then its code plus 1, with 0 for a free slot. */
  #slots: Int32Array = new Int32Array(16);

  /** The code of `text` from `start` to `end`, which is added if it is new. */
  codeOf(text: string, start: number, end: number): number {
    let hash = HASH_SEED;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), FNV_PRIME);
    hash ^= hash >>> 15;

    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const code = slots[slot + 1] - 1;
      if (slots[slot] === hash && matches(this.texts[code], text, start, end)) return code;
    }
    const count = this.texts.push(copyOf(text, start, end));
    slots[slot] = hash;
    slots[slot + 1] = count;
    if (count * 3 > slots.length) this.#slots = doubled(slots);
    return count - 1;
  }
}

function matches(known: string, text: string, start: number, end: number): boolean {
  if (known.length !== end - start) return false;
  for (let i = 0; i < known.length; i++) {
    if (known.charCodeAt(i) !== text.charCodeAt(start + i)) return false;
  }
  return true;
}

/** A slice would keep its whole chunk of the file alive. Joining two parts makes a new string. */
function copyOf(text: string, start: number, end: number): string {
  if (end - start < SHORTEST_VIEW || end - start === text.length) return text.slice(start, end);
  return [text[start], text.slice(start + 1, end)].join("");
}

function doubled(slots: Int32Array): Int32Array {
  const grown = new Int32Array(2 * slots.length);
  const mask = grown.length - 2;
  for (let from = 0; from < slots.length; from += 2) {
    if (slots[from + 1] === 0) continue;
    let slot = slots[from] & mask;
    while (grown[slot + 1] !== 0) slot = (slot + 2) & mask;
    grown[slot] = slots[from];
    grown[slot + 1] = slots[from + 1];
  }
  return grown;
}
