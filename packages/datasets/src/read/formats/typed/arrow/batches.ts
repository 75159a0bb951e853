import { checkLimit } from "@sepal/linalg";
import { partOf } from "../../../source.js";
import type { Codec } from "../unpack/unpack.js";
import type { FlatTable } from "./flat-table.js";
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
  /** One for each field. */
  readonly parts: readonly Part[];
}

const CODECS: readonly Codec[] = ["LZ4_FRAME", "ZSTD"];

export function batchesOf(fields: readonly Field[], messages: readonly Message[]): Batch[] {
  const valueFields = new Map<number, Field>();
  const dictionaries = new Map<number, Part[]>();
  const register = (field: Field): void => {
    if (field.dictionary) valueFields.set(field.dictionary.id, { ...field, dictionary: undefined });
    field.children.forEach(register);
  };
  fields.forEach(register);

  const batches: Batch[] = [];
  for (const { kind, header, body } of messages) {
    if (kind === "batch" && header) {
      batches.push(batchOf(header, body, fields, dictionaries));
      continue;
    }
    const id = kind === "dictionary" && header ? header.integer(0, 8) : Number.NaN;
    const [field, batch] = [valueFields.get(id), header?.table(1)];
    if (!field || !batch) throw new Error("a message is neither a batch nor a column's dictionary");
    const [part] = batchOf(batch, body, [field], dictionaries).parts;
    const extended = header?.integer(2, 1) ? dictionaries.get(id) : undefined;
    if (extended) extended.push(part);
    else dictionaries.set(id, [part]);
  }
  return batches;
}

/** A batch lists its fields' lengths and buffers depth first, without saying which are whose. */
function batchOf(
  batch: FlatTable,
  body: Uint8Array,
  fields: readonly Field[],
  dictionaries: ReadonlyMap<number, readonly Part[]>,
): Batch {
  const [nodes, extents, viewBuffers] = [
    batch.longs(1, 2),
    batch.longs(2, 2),
    batch.longs(4, 1),
  ].map((longs) => longs.reverse());
  const next = (longs: number[]): number => {
    const long = longs.pop() ?? -1;
    if (long < 0) throw new Error("a batch does not fit its columns");
    return long;
  };
  const compression = batch.table(3);
  const codec = compression ? CODECS[compression.integer(0, 1)] : "UNCOMPRESSED";
  const partFor = ({ layout, buffers: own, children, dictionary }: Field): Part => {
    const [length, missing] = [next(nodes), next(nodes)];
    const count = dictionary ? 2 : own + (layout === "views" ? next(viewBuffers) : 0);
    const buffers: Uint8Array[] = [];
    while (buffers.length < count) buffers.push(partOf(body, next(extents), next(extents)));
    return {
      length,
      missing,
      codec,
      buffers,
      children: dictionary ? [] : children.map(partFor),
      dictionary: dictionary && (dictionaries.get(dictionary.id) ?? []),
    };
  };
  const rowCount = batch.integer(0, 8);
  const parts = fields.map(partFor);
  if (parts.some(({ length }) => length !== rowCount))
    throw new Error("its columns differ in length");
  if (nodes.length + extents.length > 0) throw new Error("a batch does not fit its columns");
  checkLimit("rows", rowCount, "The file");
  return { rowCount, parts };
}
