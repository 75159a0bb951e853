/** Writers may store a text once and refer to it often, but not so often. */
const MOST_READINGS = 64;

interface Buffer {
  readonly view: DataView;
  /** How many more bytes of lists and texts may be read, since damage can make them overlap. */
  allowance: number;
}

const decoder = /* @__PURE__ */ new TextDecoder();

/**
 * A table of FlatBuffers, in which Arrow describes its data. Fields are known by their position in
 * the table's definition. No list is believed to be longer than the bytes that hold it.
 */
export class FlatTable {
  readonly #buffer: Buffer;
  readonly #at: number;

  private constructor(buffer: Buffer, pointer: number) {
    this.#buffer = buffer;
    this.#at = pointer + buffer.view.getUint32(pointer, true);
  }

  static root({ buffer, byteOffset, length }: Uint8Array): FlatTable {
    const view = new DataView(buffer, byteOffset, length);
    return new FlatTable({ view, allowance: MOST_READINGS * length }, 0);
  }

  integer(field: number, bytes: 1 | 2 | 4 | 8, absent = 0): number {
    const { view } = this.#buffer;
    const at = this.#find(field);
    if (at === 0) return absent;
    if (bytes === 8) return Number(view.getBigInt64(at, true));
    if (bytes === 4) return view.getInt32(at, true);
    return bytes === 2 ? view.getInt16(at, true) : view.getInt8(at);
  }

  table(field: number): FlatTable | undefined {
    const at = this.#find(field);
    return at === 0 ? undefined : new FlatTable(this.#buffer, at);
  }

  tables(field: number): FlatTable[] {
    const [start, length] = this.#list(field, 4);
    return Array.from({ length }, (_, i) => new FlatTable(this.#buffer, start + 4 * i));
  }

  text(field: number): string {
    const { buffer, byteOffset } = this.#buffer.view;
    const [start, length] = this.#list(field, 1);
    return decoder.decode(new Uint8Array(buffer, byteOffset + start, length));
  }

  /** A list of structs, each of `width` 64-bit integers, as one list of all those. */
  longs(field: number, width: number): number[] {
    const { view } = this.#buffer;
    const [start, length] = this.#list(field, 8 * width);
    const longs: number[] = [];
    for (let at = start; longs.length < length * width; at += 8)
      longs.push(view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true));
    return longs;
  }

  /** Where a field's value is, or 0 if it has its default. */
  #find(field: number): number {
    const { view } = this.#buffer;
    const offsets = this.#at - view.getInt32(this.#at, true);
    const slot = 4 + 2 * field;
    const offset = slot < view.getUint16(offsets, true) ? view.getUint16(offsets + slot, true) : 0;
    return offset && this.#at + offset;
  }

  #list(field: number, itemBytes: number): [start: number, length: number] {
    const { view } = this.#buffer;
    const at = this.#find(field);
    if (at === 0) return [0, 0];
    const start = at + view.getUint32(at, true) + 4;
    const length = view.getUint32(start - 4, true);
    this.#buffer.allowance -= length * itemBytes;
    if (start + length * itemBytes > view.byteLength || this.#buffer.allowance < 0) {
      throw new Error("its description is malformed");
    }
    return [start, length];
  }
}
