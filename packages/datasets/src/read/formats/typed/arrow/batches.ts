import { checkLimit } from "@sepal/linalg";
import { CompressionType } from "apache-arrow/fb/compression-type";
import { DictionaryBatch } from "apache-arrow/fb/dictionary-batch";
import { MessageHeader } from "apache-arrow/fb/message-header";
import { RecordBatch } from "apache-arrow/fb/record-batch";
import { partOf } from "../../../source.js";
import type { Codec } from "../unpack.js";
import { listOf, required } from "./checked-buffer.js";
import type { Message } from "./messages.js";
import type { Field } from "./schema.js";

/** What one batch holds of one field, still compressed. */
export interface Part {
  readonly length: number;
  readonly missing: number;
  readonly codec: Codec;
  readonly buffers: readonly Uint8Array[];
  readonly children: readonly Part[];
  /** The values that its indices point into. */
  readonly dictionary?: readonly Part[];
}

export interface Batch {
  readonly rowCount: number;
  readonly codec: Codec;
  /** One for each field. */
  readonly parts: readonly Part[];
}

export function batchesOf(
  fields: readonly Field[],
  messages: readonly Message[],
): { batches: Batch[]; codecs: Codec[] } {
  const valueFields = new Map<bigint, Field>();
  const dictionaries = new Map<bigint, Part[]>();
  const register = (field: Field): void => {
    if (field.dictionary) valueFields.set(field.dictionary.id, { ...field, dictionary: undefined });
    field.children.forEach(register);
  };
  fields.forEach(register);

  const batches: Batch[] = [];
  const codecs: Codec[] = [];
  for (const { metadata, body } of messages) {
    const read = (stored: RecordBatch | null, own: readonly Field[]): Batch => {
      const batch = batchOf(required(stored), body, own, dictionaries);
      codecs.push(batch.codec);
      return batch;
    };
    if (metadata.headerType() === MessageHeader.RecordBatch) {
      batches.push(read(metadata.header(new RecordBatch()), fields));
    } else if (metadata.headerType() === MessageHeader.DictionaryBatch) {
      const header: DictionaryBatch = required(metadata.header(new DictionaryBatch()));
      const [part] = read(header.data(), [required(valueFields.get(header.id()))]).parts;
      const extended = header.isDelta() ? dictionaries.get(header.id()) : undefined;
      if (extended) extended.push(part);
      else dictionaries.set(header.id(), [part]);
    } else throw new Error("a message is neither a batch nor a column's dictionary");
  }
  return { batches, codecs };
}

/** A batch lists its fields' lengths and buffers depth first, without saying which are whose. */
function batchOf(
  batch: RecordBatch,
  body: Uint8Array,
  fields: readonly Field[],
  dictionaries: ReadonlyMap<bigint, readonly Part[]>,
): Batch {
  const nodes = listOf(batch.nodesLength(), (i) => batch.nodes(i)).reverse();
  const extents = listOf(batch.buffersLength(), (i) => batch.buffers(i)).reverse();
  const viewBuffers = listOf(batch.variadicBufferCountsLength(), (i) =>
    batch.variadicBufferCounts(i),
  ).reverse();
  const compression = batch.compression();
  const codec = compression ? (CompressionType[compression.codec()] as Codec) : "UNCOMPRESSED";
  const partFor = ({ layout, buffers: own, children, dictionary }: Field): Part => {
    const node = required(nodes.pop());
    const [length, missing] = [Number(node.length()), Number(node.nullCount())];
    const views = layout === "views" && !dictionary ? Number(required(viewBuffers.pop())) : 0;
    if (Math.min(length, missing, views) < 0) throw new Error("a batch does not fit its columns");
    const buffers: Uint8Array[] = [];
    while (buffers.length < (dictionary ? 2 : own + views)) {
      const extent = required(extents.pop());
      buffers.push(partOf(body, Number(extent.offset()), Number(extent.length())));
    }
    return {
      length,
      missing,
      codec,
      buffers,
      children: dictionary ? [] : children.map(partFor),
      dictionary: dictionary && (dictionaries.get(dictionary.id) ?? []),
    };
  };
  const rowCount = Number(batch.length());
  const parts = fields.map(partFor);
  if (parts.some(({ length }) => length !== rowCount))
    throw new Error("its columns differ in length");
  if (nodes.length + extents.length > 0) throw new Error("a batch does not fit its columns");
  checkLimit("rows", rowCount, "The file");
  return { rowCount, codec, parts };
}
