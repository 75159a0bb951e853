import { Footer } from "apache-arrow/fb/footer";
import { Message as Metadata } from "apache-arrow/fb/message";
import { MessageHeader } from "apache-arrow/fb/message-header";
import { Schema as StoredSchema } from "apache-arrow/fb/schema";
import { partOf } from "../../../source.js";
import { CheckedBuffer, listOf, required } from "./checked-buffer.js";
import { type Schema, schemaOf } from "./schema.js";

export interface Message {
  readonly metadata: Metadata;
  readonly body: Uint8Array;
  /** Where the next one starts. */
  readonly end: number;
}

const MAGIC = "ARROW1";
/** Comes before a message's size, except in streams from before 2019. */
const CONTINUATION = -1;

function int32At(bytes: Uint8Array, at: number): number {
  return new DataView(bytes.buffer, partOf(bytes, at, 4).byteOffset).getInt32(0, true);
}

/** Undefined at the end of a stream. */
function messageAt(bytes: Uint8Array, at: number): Message | undefined {
  if (at === bytes.length) return undefined;
  const start = at + (int32At(bytes, at) === CONTINUATION ? 8 : 4);
  const size = int32At(bytes, start - 4);
  if (size === 0) return undefined;
  const metadata = Metadata.getRootAsMessage(new CheckedBuffer(partOf(bytes, start, size)));
  const body = partOf(bytes, start + size, Number(metadata.bodyLength()));
  return { metadata, body, end: start + size + body.length };
}

function isSchema({ metadata }: Message): boolean {
  return metadata.headerType() === MessageHeader.Schema;
}

/** The schema of an Arrow file or stream, and its messages in the order in which they apply. */
export function messagesOf(bytes: Uint8Array): { schema: Schema; messages: Message[] } {
  if (String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC) return ofFile(bytes);
  const messages: Message[] = [];
  for (let next = messageAt(bytes, 0); next; next = messageAt(bytes, next.end)) messages.push(next);
  const [first] = messages;
  if (!first || !isSchema(first)) throw new Error("it has no schema");
  return {
    schema: schemaOf(required(first.metadata.header(new StoredSchema())), first.metadata.version()),
    messages: messages.filter((message) => !isSchema(message)),
  };
}

/** A file's footer lists its messages. The dictionaries may lie anywhere, and polars has them last. */
function ofFile(bytes: Uint8Array): { schema: Schema; messages: Message[] } {
  const end = bytes.length - MAGIC.length - 4;
  const size = int32At(bytes, end);
  const footer = Footer.getRootAsFooter(new CheckedBuffer(partOf(bytes, end - size, size)));
  const blocks = [
    ...listOf(footer.dictionariesLength(), (i) => footer.dictionaries(i)),
    ...listOf(footer.recordBatchesLength(), (i) => footer.recordBatches(i)),
  ];
  let total = 0;
  const messages = blocks.map((block) => {
    const at = Number(block.offset());
    const message = messageAt(bytes, at);
    total += (message?.end ?? at) - at;
    if (!message || total > bytes.length) throw new Error("its footer is malformed");
    return message;
  });
  return { schema: schemaOf(required(footer.schema()), footer.version()), messages };
}
