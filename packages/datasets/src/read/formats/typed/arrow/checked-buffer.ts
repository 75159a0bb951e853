import { ByteBuffer, type Encoding } from "flatbuffers";

/** Writers may store a text once and refer to it often, but not so often. */
const MOST_READINGS = 16;

/**
 * The bytes in which Arrow describes its data. The library believes every position and length in
 * them, so that one damaged byte could exhaust memory. Here each is checked.
 */
export class CheckedBuffer extends ByteBuffer {
  readonly #view: DataView;
  /** How many more items of lists and texts may be read, since damage can make them overlap. */
  #allowance: number;

  constructor(bytes: Uint8Array) {
    super(bytes);
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#allowance = MOST_READINGS * bytes.length;
  }

  override readUint16(at: number): number {
    return this.#view.getUint16(at, true);
  }

  override readInt32(at: number): number {
    return this.#view.getInt32(at, true);
  }

  override readInt64(at: number): bigint {
    return this.#view.getBigInt64(at, true);
  }

  override __vector_len(at: number): number {
    const length = super.__vector_len(at);
    this.#allowance -= length;
    if (length < 0 || this.__vector(at) + length > this.capacity() || this.#allowance < 0)
      throw new Error("its description is malformed");
    return length;
  }

  override __string(at: number, encoding?: Encoding): string | Uint8Array {
    this.__vector_len(at);
    return super.__string(at, encoding);
  }
}

/** A part of the description that may not be left out. */
export function required<Part>(part: Part | null | undefined): Part {
  if (part === null || part === undefined) throw new Error("its description is incomplete");
  return part;
}

export function listOf<Item>(length: number, itemAt: (index: number) => Item | null): Item[] {
  return Array.from({ length }, (_, i) => required(itemAt(i)));
}
