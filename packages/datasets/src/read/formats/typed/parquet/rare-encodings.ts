import { checkLimit } from "@sepal/linalg";
import type { Encoding, SchemaElement } from "hyparquet";
import { readDataPage } from "hyparquet/src/datapage.js";
import type { ColumnDecoder, DataPageHeader } from "hyparquet/src/types.js";

/** Rewrites values in an encoding that few writers choose, such as deltas, in the plain one. */
export function asPlain(
  bytes: Uint8Array,
  encoding: Encoding,
  count: number,
  element: SchemaElement,
): Uint8Array {
  // With no path in the schema, the library expects values without levels.
  const { dataPage: values } = readDataPage(
    bytes,
    { num_values: count, encoding } as DataPageHeader,
    { type: element.type, element, schemaPath: [] } as unknown as ColumnDecoder,
  );
  if (!Array.isArray(values))
    return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

  const prefix = element.type === "BYTE_ARRAY" ? 4 : 0;
  const size = values.reduce((sum, { length }) => sum + prefix + length, 0);
  checkLimit("unpackedBytes", size, "The file");
  const plain = new Uint8Array(size);
  const view = new DataView(plain.buffer);
  for (let i = 0, at = 0; i < values.length; at += prefix + values[i++].length) {
    if (prefix) view.setUint32(at, values[i].length, true);
    plain.set(values[i], at + prefix);
  }
  return plain;
}
