// Packed values as bytes. Long arrays are left out and named by their hashes, so that a table or a
// fold's rows cross the network once, however many jobs use them.
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { Deserializer, Serializer } from "node:v8";
import { SepalError } from "@sepal/linalg";
import { isPlainObject, rules } from "@sepal/linalg/options";
import { checked, idRule } from "./protocol.js";

/** A shorter array costs less to send again than to ask for. */
const LEAST_BYTES = 4096;
const LEAST_TEXTS = 256;
const BYTES_BETWEEN_PAUSES = 2 ** 24;

type Kind = "float64" | "int32" | "texts";

/** A table's cells, targets or row indices, or the texts of a column. */
export type LongArray = Float64Array | Int32Array | readonly string[];

export interface Reference {
  readonly kind: Kind;
  readonly hash: string;
}

/** Where in the body a long array belongs. The body and `owner` are cloned as one graph. */
interface Slot extends Reference {
  readonly owner: object;
  readonly key: string;
}

/** The structured clone that threads use, since JSON loses typed arrays, NaN and shared objects. */
export function toBytes(value: unknown): Buffer {
  // Unlike `v8.serialize`, it gives each typed array a buffer of its own when read.
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function fromBytes(bytes: Uint8Array): unknown {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}

export async function hashOf(bytes: Uint8Array): Promise<string> {
  const hash = createHash("sha256");
  for (let start = 0; start < bytes.length; start += BYTES_BETWEEN_PAUSES) {
    if (start > 0) await setImmediate();
    hash.update(bytes.subarray(start, start + BYTES_BETWEEN_PAUSES));
  }
  return hash.digest("hex");
}

export function bytesOf(array: LongArray): Uint8Array {
  if (!ArrayBuffer.isView(array)) return Buffer.from(JSON.stringify(array));
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** `bytes` must have a buffer of their own. */
export async function arrayOf({ kind, hash }: Reference, bytes: Uint8Array): Promise<LongArray> {
  if ((await hashOf(bytes)) !== hash)
    throw new SepalError("invalid-input", "The table on the server does not match its hash.");
  if (kind === "texts") return JSON.parse(new TextDecoder().decode(bytes));
  return new (kind === "int32" ? Int32Array : Float64Array)(bytes.buffer as ArrayBuffer);
}

function kindIfLong(value: unknown): Kind | undefined {
  if (value instanceof Float64Array && value.byteLength >= LEAST_BYTES) return "float64";
  if (value instanceof Int32Array && value.byteLength >= LEAST_BYTES) return "int32";
  const isLong = Array.isArray(value) && value.length >= LEAST_TEXTS;
  return isLong && value.every((item) => typeof item === "string") ? "texts" : undefined;
}

/** Takes the long arrays out of `body`, and gives each to `send`, which answers with its hash. */
export async function seal(
  body: unknown,
  send: (array: LongArray) => Promise<string>,
): Promise<Buffer> {
  const slots: Promise<Slot>[] = [];
  const owners = new Set([body as object]);
  for (const owner of owners) {
    for (const [key, value] of Object.entries(owner)) {
      const kind = kindIfLong(value);
      if (kind) {
        Reflect.set(owner, key, null);
        slots.push(send(value).then((hash) => ({ owner, key, kind, hash })));
      } else if (Array.isArray(value) || isPlainObject(value)) owners.add(value);
    }
  }
  return toBytes({ body, slots: await Promise.all(slots) });
}

export async function unseal(
  bytes: Uint8Array,
  fetch: (reference: Reference) => Promise<LongArray>,
): Promise<unknown> {
  const anything = rules.rule<unknown>("anything", () => true);
  const slot = rules.refined(
    rules.fields<Slot>({
      owner: rules.rule("an object", (owner) => Array.isArray(owner) || isPlainObject(owner)),
      key: rules.text(),
      kind: rules.oneOf("float64", "int32", "texts"),
      hash: idRule(),
    }),
    "an empty place",
    ({ owner, key }) => Object.getOwnPropertyDescriptor(owner, key)?.value === null,
  );
  const envelope = rules.fields({ body: anything, slots: rules.listOf(slot) });
  const { body, slots } = checked("envelope", envelope, fromBytes(bytes));
  await Promise.all(
    slots.map(async (slot) => Reflect.set(slot.owner, slot.key, await fetch(slot))),
  );
  return body;
}
