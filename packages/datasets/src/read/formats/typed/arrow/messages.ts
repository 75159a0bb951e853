import { partOf } from "../../../source.js";
import { FlatTable } from "./flat-table.js";
import { type Schema, schemaOf } from "./schema.js";

export interface Message {
  readonly kind: "schema" | "dictionary" | "batch" | undefined;
  readonly header: FlatTable | undefined;
  readonly version: number;
  readonly body: Uint8Array;
  /** Where the next one starts. */
  readonly end: number;
}

const KINDS = [undefined, "schema", "dictionary", "batch"] as const;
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
  const message = FlatTable.root(partOf(bytes, start, size));
  const body = partOf(bytes, start + size, message.integer(3, 8));
  return {
    kind: KINDS[message.integer(1, 1)],
    header: message.table(2),
    version: message.integer(0, 2),
    body,
    end: start + size + body.length,
  };
}

/** The schema of an Arrow file or stream, and its messages in the order in which they apply. */
export function messagesOf(bytes: Uint8Array): { schema: Schema; messages: Message[] } {
  if (String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC) return ofFile(bytes);
  const messages: Message[] = [];
  for (let next = messageAt(bytes, 0); next; next = messageAt(bytes, next.end)) messages.push(next);
  const [first] = messages;
  const schema = schemaOf(first?.kind === "schema" ? first.header : undefined, first?.version);
  return { schema, messages: messages.filter(({ kind }) => kind !== "schema") };
}

/** A file's footer lists its messages. The dictionaries may lie anywhere, and polars has them last. */
function ofFile(bytes: Uint8Array): { schema: Schema; messages: Message[] } {
  const footerEnd = bytes.length - MAGIC.length - 4;
  const footerSize = int32At(bytes, footerEnd);
  const footer = FlatTable.root(partOf(bytes, footerEnd - footerSize, footerSize));
  // Each is listed by its position and two sizes, which it also states itself.
  const positions = [...footer.longs(2, 3), ...footer.longs(3, 3)].filter((_, i) => i % 3 === 0);
  let total = 0;
  const messages = positions.map((at) => {
    const message = messageAt(bytes, at);
    total += (message?.end ?? at) - at;
    if (!message || total > bytes.length) throw new Error("its footer is malformed");
    return message;
  });
  return { schema: schemaOf(footer.table(1), footer.integer(0, 2)), messages };
}
