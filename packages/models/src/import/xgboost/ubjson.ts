// Universal Binary JSON, draft 12. Numbers are big-endian, and a container may state its count,
// and one type for all its items.
import { checkLimit, show } from "@sepal/linalg";
import { damaged } from "../source-model.js";

type NumberType = readonly [bytes: number, read: (view: DataView, at: number) => number];
type NumberList = Uint8Array | Int32Array | Float32Array;

const NUMBERS: Readonly<Record<string, NumberType | undefined>> = {
  i: [1, (view, at) => view.getInt8(at)],
  U: [1, (view, at) => view.getUint8(at)],
  I: [2, (view, at) => view.getInt16(at)],
  l: [4, (view, at) => view.getInt32(at)],
  L: [8, (view, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4)],
  d: [4, (view, at) => view.getFloat32(at)],
  D: [8, (view, at) => view.getFloat64(at)],
};
/** The types that a tree's long lists have. */
const LISTS: Readonly<Record<string, (new (buffer: ArrayBuffer) => NumberList) | undefined>> = {
  U: Uint8Array,
  l: Int32Array,
  d: Float32Array,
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
    if (marker !== "[" && marker !== "{") return this.#number(marker);
    checkLimit("nesting", depth, "The model file");
    const type = this.#skips("$") ? this.#marker() : undefined;
    if (type && !NUMBERS[type]) throw damaged(`it has an array of the type ${show(type)}`);
    const count = this.#skips("#") ? this.#length() : undefined;
    const readItem = (): unknown => this.value(depth + 1, type);
    if (marker === "[") return this.#list(type, count) ?? this.#items("]", count, readItem);
    return Object.fromEntries(
      this.#items("}", count, () => [this.#text(this.#length()), readItem()]),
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

  /** Reversing all the bytes makes each number little-endian, and reverses their order too. */
  #list(type = "", count?: number): NumberList | undefined {
    const [List, bytes] = [LISTS[type], NUMBERS[type]?.[0]];
    if (!List || !bytes || count === undefined) return undefined;
    const copy = new Uint8Array(this.#bytes.subarray(this.#take(count * bytes), this.#at));
    return new List(copy.reverse().buffer).reverse();
  }

  /** No count is trusted: the list grows as items are read, and each takes a byte or more. */
  #items<Item>(closer: string, count: number | undefined, readItem: () => Item): Item[] {
    const items: Item[] = [];
    while (count === undefined ? !this.#skips(closer) : items.length < count)
      items.push(readItem());
    return items;
  }
}

/** What `JSON.parse` would give for the same document as text, but with some lists as typed arrays. */
export function parseUbjson(bytes: Uint8Array): unknown {
  const reader = new Reader(bytes);
  const value = reader.value(1);
  if (!reader.isAtEnd) throw damaged("it goes on after its end");
  return value;
}
