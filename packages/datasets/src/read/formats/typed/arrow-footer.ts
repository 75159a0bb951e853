const MAGIC = "ARROW1";
const HEAD_BYTES = 8;
/** A block is a message's offset (8 bytes), the size of its header (4, padded) and of its body (8). */
const BLOCK_BYTES = 24;
/** The footer's fields, by their position in its table of offsets. */
const DICTIONARIES = 8;
const BATCHES = 10;

/**
 * The file with a copy of its dictionaries in front, if any comes after a batch, as polars has
 * them. The format lets a file's dictionaries lie anywhere, but Flechette reads in a stream's order.
 */
export function withDictionariesFirst(file: Uint8Array): Uint8Array {
  if (String.fromCharCode(...file.subarray(0, MAGIC.length)) !== MAGIC) return file;
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const long = (at: number): number => Number(view.getBigUint64(at, true));
  const [dictionaries, batches] = [DICTIONARIES, BATCHES].map((field) => blocksOf(view, field));
  if (batches.length === 0 || dictionaries.every((at) => long(at) < long(batches[0]))) return file;

  const messages = dictionaries.map((at) =>
    file.subarray(long(at), long(at) + view.getUint32(at + 8, true) + long(at + 16)),
  );
  const shift = messages.reduce((sum, { length }) => sum + length, HEAD_BYTES);
  if (shift > file.length) throw new Error("its dictionaries overlap");
  const mended = new Uint8Array(shift + file.length);
  mended.set(file.subarray(0, HEAD_BYTES));
  mended.set(file, shift);
  const blocks = new DataView(mended.buffer, shift);
  for (const at of batches) blocks.setBigUint64(at, BigInt(long(at) + shift), true);
  for (let i = 0, offset = HEAD_BYTES; i < messages.length; offset += messages[i++].length) {
    mended.set(messages[i], offset);
    blocks.setBigUint64(dictionaries[i], BigInt(offset), true);
  }
  return mended;
}

/** Where the blocks of one list lie in the footer, which is a FlatBuffers table. */
function blocksOf(file: DataView, field: number): number[] {
  const follow = (at: number): number => at + file.getUint32(at, true);
  const footerEnd = file.byteLength - MAGIC.length - 4;
  const table = follow(footerEnd - file.getUint32(footerEnd, true));
  const offsets = table - file.getInt32(table, true);
  const slot = field < file.getUint16(offsets, true) ? file.getUint16(offsets + field, true) : 0;
  if (slot === 0) return [];
  const list = follow(table + slot);
  const length = file.getUint32(list, true);
  if (list + length * BLOCK_BYTES > footerEnd) throw new Error("its footer is malformed");
  return Array.from({ length }, (_, i) => list + 4 + i * BLOCK_BYTES);
}
