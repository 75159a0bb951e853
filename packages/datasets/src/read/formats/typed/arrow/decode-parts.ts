import { checkLimit } from "@sepal/linalg";
import { partOf } from "../../../source.js";
import { VIEW_BYTES, type Workspace } from "../columns.wasm.js";
import type { Region, Unpack } from "../unpack.js";
import { demandBytes, ValueDecoder } from "../value-decoder.js";
import type { Part } from "./batches.js";
import type { Field } from "./schema.js";

/** A compressed buffer starts with its unpacked size, or with this if it was left as it is. */
const NOT_COMPRESSED = -1;

/** The values of all of a field's parts, with NaN where one is missing. */
export function decodeParts(
  field: Field,
  parts: readonly Part[],
  decoder: ValueDecoder,
  unpack: Unpack,
): Float64Array {
  const { workspace } = decoder;
  const { top } = workspace;
  const rowCount = parts.reduce((sum, { length }) => sum + length, 0);
  checkLimit("rows", rowCount, "The file");
  const values = new Float64Array(rowCount);
  const indexDecoder = field.dictionary && new ValueDecoder(workspace, field.dictionary.indices);
  let dictionary: { parts?: readonly Part[]; values: Float64Array } | undefined;
  let row = 0;
  for (const part of parts.filter(({ length }) => length > 0)) {
    const target = values.subarray(row, row + part.length);
    row += part.length;
    if (indexDecoder && part.dictionary) {
      if (dictionary?.parts !== part.dictionary) {
        const plain = { ...field, dictionary: undefined };
        dictionary = {
          parts: part.dictionary,
          values: decodeParts(plain, part.dictionary, decoder, unpack),
        };
      }
      decodePart("fixed", part, indexDecoder, unpack, target);
      lookUp(target, dictionary.values);
    } else if (field.layout === "runs") {
      const [ends, repeated] = field.children;
      if (ends.meaning().is !== "number") throw new Error("its runs are malformed");
      repeat(
        decodeParts(repeated, [part.children[1]], decoder, unpack),
        decodeParts(ends, [part.children[0]], new ValueDecoder(workspace, ends.storage), unpack),
        target,
      );
    } else if (field.layout === "none") target.fill(Number.NaN);
    else decodePart(field.layout, part, decoder, unpack, target);
    workspace.top = top;
  }
  return values;
}

function decodePart(
  layout: Field["layout"],
  part: Part,
  decoder: ValueDecoder,
  unpack: Unpack,
  target: Float64Array,
): void {
  const { workspace } = decoder;
  const { exports } = workspace;
  const { length } = part;
  const [validity, first, ...others] = part.buffers.map((bytes) =>
    unpacked(workspace, part, bytes, unpack),
  );
  if (part.missing > 0) demandBytes(validity, length / 8);
  const marks = part.missing > 0 ? validity.start : 0;
  let values: number;
  if (layout === "fixed") values = decoder.sequence(first, length);
  else if (layout === "views") {
    demandBytes(first, length * VIEW_BYTES);
    const buffers = workspace.put(
      Uint32Array.from(others.flatMap(({ start, end }) => [start, end])),
    );
    values = decoder.spans(
      (spans) => exports.spansByViews(first.start, marks, buffers, others.length, length, spans),
      length,
    );
  } else {
    const step = layout === "offsets" ? 4 : 8;
    const [{ start, end }] = others;
    demandBytes(first, (length + 1) * step);
    values = decoder.spans(
      (spans) => exports.spansByOffsets(start, end, first.start, step, length, spans),
      length,
    );
  }
  if (marks) exports.markMissing(values, length, marks);
  decoder.copyOut(values, length, target, 0);
}

function unpacked(
  workspace: Workspace,
  { codec }: Part,
  bytes: Uint8Array,
  unpack: Unpack,
): Region {
  if (codec === "UNCOMPRESSED" || bytes.length === 0)
    return unpack(workspace, "UNCOMPRESSED", bytes, bytes.length);
  const packed = partOf(bytes, 8, bytes.length - 8);
  const size = Number(new DataView(bytes.buffer, bytes.byteOffset).getBigInt64(0, true));
  return unpack(workspace, size === NOT_COMPRESSED ? "UNCOMPRESSED" : codec, packed, size);
}

function lookUp(indices: Float64Array, dictionary: Float64Array): void {
  for (let i = 0; i < indices.length; i++) {
    const index = indices[i];
    if (index < 0 || index >= dictionary.length)
      throw new Error("an index lies outside its dictionary");
    if (!Number.isNaN(index)) indices[i] = dictionary[index];
  }
}

function repeat(values: Float64Array, ends: Float64Array, target: Float64Array): void {
  for (let run = 0, row = 0; row < target.length; row = ends[run++]) {
    if (!(ends[run] > row && run < values.length)) throw new Error("its runs are malformed");
    target.fill(values[run], row, ends[run]);
  }
}
