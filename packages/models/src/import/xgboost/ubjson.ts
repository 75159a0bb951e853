// Universal Binary JSON, draft 12. Numbers are big-endian, and a container may state its count,
// and one type for all its items.
import { checkLimit, show } from "@sepal/linalg";
import { damaged } from "../source-model.js";

type NumberType = readonly [bytes: number, read: (view: DataView, at: number) => number];

const NUMBERS: Readonly<Record<string, NumberType | undefined>> = {
  i: [1, (view, at) => view.getInt8(at)],
  U: [1, (view, at) => view.getUint8(at)],
  I: [2, (view, at) => view.getInt16(at)],
  l: [4, (view, at) => view.getInt32(at)],
  L: [8, (view, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4)],
  d: [4, (view, at) => view.getFloat32(at)],
  D: [8, (view, at) => view.getFloat64(at)],
};
const CONSTANTS: Readonly<Record<string, unknown>> = { Z: null, T: true, F: false };

class Reader {
  readonly #bytes: Uint8Array;
  readonly #view: DataView;
  readonly #decoder = new TextDecoder();
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get isAtEnd(): boolean {
    return this.#at === this.#bytes.length;
  }

  value(depth: number, marker = this.#marker()): unknown {
    if (marker in CONSTANTS) return CONSTANTS[marker];
    if (marker === "S") return this.#text(this.#length());
    if (marker === "C") return this.#text(1);
    if (marker === "[") return this.#items("]", depth, (type) => this.value(depth + 1, type));
    if (marker !== "{") return this.#number(marker);
    return Object.fromEntries(
      this.#items("}", depth, (type) => [this.#text(this.#length()), this.value(depth + 1, type)]),
    );
  }

  /** Moves past some bytes, and gives where they start. */
  #take(count: number): number {
    if (count > this.#bytes.length - this.#at) throw damaged("it ends early");
    this.#at += count;
    return this.#at - count;
  }

  #marker(): string {
    return String.fromCharCode(this.#bytes[this.#take(1)]);
  }

  #skips(marker: string): boolean {
    const isNext = this.#bytes[this.#at] === marker.charCodeAt(0);
    if (isNext) this.#at++;
    return isNext;
  }

  #number(marker: string): number {
    const type = NUMBERS[marker];
    if (!type) throw damaged(`${show(marker)} before byte ${this.#at} is not a type of number`);
    return type[1](this.#view, this.#take(type[0]));
  }

  #length(): number {
    const length = this.#number(this.#marker());
    if (Number.isInteger(length) && length >= 0) return length;
    throw damaged(`${length} before byte ${this.#at} is not a length`);
  }

  #text(length: number): string {
    return this.#decoder.decode(this.#bytes.subarray(this.#take(length), this.#at));
  }

  /** No count is trusted: the list grows as items are read, and each takes a byte or more. */
  #items<Item>(closer: string, depth: number, readItem: (type?: string) => Item): Item[] {
    checkLimit("nesting", depth, "The model file");
    const type = this.#skips("$") ? this.#marker() : undefined;
    if (type && !NUMBERS[type]) throw damaged(`it has an array of the type ${show(type)}`);
    const count = this.#skips("#") ? this.#length() : undefined;
    const items: Item[] = [];
    while (count === undefined ? !this.#skips(closer) : items.length < count)
      items.push(readItem(type));
    return items;
  }
}

/** What `JSON.parse` would give for the same document as text. */
export function parseUbjson(bytes: Uint8Array): unknown {
  const reader = new Reader(bytes);
  const value = reader.value(1);
  if (!reader.isAtEnd) throw damaged("it goes on after its end");
  return value;
}
