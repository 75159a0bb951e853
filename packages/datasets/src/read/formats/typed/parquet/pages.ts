import type { ColumnMetaData, Encoding } from "hyparquet";
import { Encodings, PageTypes } from "hyparquet/src/constants.js";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { partOf } from "../../../source.js";

export interface Page {
  readonly isDictionary: boolean;
  /** Of its rows, or of a dictionary's entries. */
  readonly count: number;
  readonly encoding: Encoding;
  /** Which rows have a value, where that is kept apart from the rest, as in the second version. */
  readonly levels?: Uint8Array;
  readonly bytes: Uint8Array;
  readonly isCompressed: boolean;
  readonly unpackedSize: number;
}

/** The pages of one column in one group of rows. Thrift knows a header's fields only by number. */
export function* pagesOf(
  file: Uint8Array,
  chunk: ColumnMetaData,
  rowCount: number,
): Generator<Page> {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const reader = { view, offset: Number(chunk.dictionary_page_offset || chunk.data_page_offset) };
  for (let left = rowCount; left > 0; ) {
    const header = deserializeTCompactProtocol(reader);
    const { field_1: type, field_2: size, field_3: packedSize } = header;
    const { field_5: first, field_7: dictionary, field_8: second } = header;
    const bytes = partOf(file, reader.offset, packedSize);
    reader.offset += bytes.length;
    if (PageTypes[type] === "INDEX_PAGE") continue;

    const { field_1: count } = first ?? dictionary ?? second ?? {};
    const isDictionary = dictionary !== undefined;
    if (!(Number.isInteger(count) && count >= 0 && (isDictionary || count <= left))) {
      throw new Error("a page's header is malformed");
    }
    if (!isDictionary) left -= count;
    const levels = second && partOf(bytes, second.field_6, second.field_5);
    const levelBytes = second ? second.field_5 + second.field_6 : 0;
    yield {
      isDictionary,
      count,
      encoding: Encodings[second ? second.field_4 : (first ?? dictionary).field_2],
      levels,
      bytes: bytes.subarray(levelBytes),
      isCompressed: second?.field_7 !== false,
      unpackedSize: size - levelBytes,
    };
  }
}
