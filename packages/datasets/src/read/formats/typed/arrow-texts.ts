import { type Batch, Type } from "@uwdata/flechette";
import { Dictionary } from "../../cells/dictionary.js";
import type { CodedTexts } from "../../cells/typed-cells.js";

/** What Flechette's types leave out: a batch of views has buffers for its longer texts. */
type TextBatch = Batch<unknown> & { readonly data: readonly Uint8Array[] };

/** A view is a length, then a short text itself, or a prefix, a buffer's number and an offset. */
const VIEW_BYTES = 16;
const LONGEST_INLINE = 12;

/** Beyond this, a buffer's copy as a string costs more memory than it saves time. */
const LARGEST_BUFFER = 1 << 27;

export function fitsInStrings(batch: Batch<unknown>): boolean {
  const { values, data = [] } = batch as TextBatch;
  return data.reduce((sum, { length }) => sum + length, values.length) <= LARGEST_BUFFER;
}

/** One character for each byte, so that offsets into the bytes hold for the string. */
function byteString(bytes: Uint8Array): string {
  return new TextDecoder("utf-16le").decode(new Uint16Array(bytes));
}

/** Numbers a column's texts by their bytes, so that each distinct one is decoded only once. */
export function codedTexts(batches: readonly Batch<unknown>[], rowCount: number): CodedTexts {
  const spellings = new Dictionary();
  const values = new Float64Array(rowCount);
  const texts: string[] = [];
  let row = 0;
  for (const batch of batches) {
    const codeAt = coderFor(batch as TextBatch, spellings);
    for (let i = 0; i < batch.length; i++) {
      const code = batch.nullCount > 0 && !batch.isValid(i) ? Number.NaN : codeAt(i);
      if (code === texts.length) texts.push(batch.value(i) as string);
      values[row++] = code;
    }
  }
  return { kind: "string", values, texts };
}

function coderFor(batch: TextBatch, spellings: Dictionary): (row: number) => number {
  const bytes = batch.values as Uint8Array;
  const own = byteString(bytes);
  const codeOf = (text: string, start: number, end: number): number => {
    if (!(start >= 0 && start <= end && end <= text.length))
      throw new Error("a text lies outside its buffer");
    return spellings.codeOf(text, start, end);
  };
  if (batch.type.typeId !== Type.Utf8View) {
    // The buffer is short, so the low half of a 64-bit offset is all of it.
    const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT } = batch.offsets;
    const offsets = new Int32Array(buffer, byteOffset, byteLength / 4);
    const step = BYTES_PER_ELEMENT / 4;
    return (i) => codeOf(own, offsets[step * i], offsets[step * (i + 1)]);
  }
  const buffers = batch.data.map(byteString);
  const views = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return (i) => {
    const at = VIEW_BYTES * i;
    const length = views.getInt32(at, true);
    if (length <= LONGEST_INLINE) return codeOf(own, at + 4, at + 4 + length);
    const start = views.getInt32(at + 12, true);
    return codeOf(buffers[views.getInt32(at + 8, true)], start, start + length);
  };
}
