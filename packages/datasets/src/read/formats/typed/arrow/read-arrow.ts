import type { Table } from "../../../../table/table.js";
import { type Cells, type RawTable, readColumns } from "../../../cells/read-columns.js";
import type { ReadOptions } from "../../../read-options.js";
import { bytesOf, decoding, type Source } from "../../../source.js";
import { withPandasIndex } from "../pandas-index.js";
import { cellsFrom } from "../stored-values.js";
import { unpackerFor } from "../unpack.js";
import { batchesOf } from "./batches.js";
import { decodeParts } from "./decode-parts.js";
import { messagesOf } from "./messages.js";
import type { Field } from "./schema.js";

export async function readArrow(source: Source, options: ReadOptions): Promise<Table> {
  const bytes = await bytesOf(source);
  const table = await decoding("Arrow", () => describe(bytes));
  return readColumns(table, { options, place: "row", warnings: [] });
}

async function describe(bytes: Uint8Array): Promise<RawTable> {
  const { schema, messages } = messagesOf(bytes);
  const { batches, codecs } = batchesOf(schema.fields, messages);
  const rowCount = batches.reduce((sum, batch) => sum + batch.rowCount, 0);
  const unpack = await unpackerFor(codecs);
  const cellsOf = (field: Field, j: number): Cells | undefined => {
    const { layout, storage, meaning } = valuesIn(field);
    if (layout === "nested") return undefined;
    const parts = batches.map((batch) => batch.parts[j]);
    return cellsFrom({
      storage,
      meaning: meaning(),
      rowCount,
      decode: (decoder) => decodeParts(field, parts, decoder, unpack),
    });
  };
  const columns = schema.fields.map((field, j) => ({
    name: field.name,
    cells: () => decoding("Arrow", () => cellsOf(field, j)),
  }));
  return withPandasIndex({ columns, rowCount }, schema.metadata.get("pandas"));
}

/** A column of runs has their ends in its first child, and their values in its second. */
function valuesIn(field: Field): Field {
  return field.layout === "runs" ? valuesIn(field.children[1]) : field;
}
