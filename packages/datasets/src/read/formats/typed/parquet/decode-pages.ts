import type { ColumnMetaData, SchemaElement } from "hyparquet";
import type { Workspace } from "../columns.wasm.js";
import { type Region, regionOf, type Unpack } from "../unpack.js";
import { demandBytes, type ValueDecoder } from "../value-decoder.js";
import { type Page, pagesOf } from "./pages.js";
import type { asPlain } from "./rare-encodings.js";

/** What the columns of one file share. */
export interface ParquetFile {
  readonly bytes: Uint8Array;
  readonly unpack: Unpack;
  /** Loaded only for a file that has an encoding other than the usual ones. */
  readonly asPlain?: typeof asPlain;
}

/** One column of one group of rows. */
export interface Chunk {
  readonly element: SchemaElement;
  readonly metadata: ColumnMetaData;
}

interface Dictionary {
  readonly address: number;
  readonly size: number;
}

/** Fills `target` with the chunk's values, and with NaN where one is missing. */
export function decodePages(
  file: ParquetFile,
  chunk: Chunk,
  decoder: ValueDecoder,
  target: Float64Array,
): void {
  const { workspace } = decoder;
  const { exports, top: base } = workspace;
  let dictionary: Dictionary = { address: 0, size: 0 };
  let row = 0;

  /** The values that are present, with room for all of the page's rows. */
  const valuesOf = ({ encoding, count }: Page, data: Region, present: number): number => {
    if (present === 0) return workspace.reserve(count, 8);
    if (encoding === "PLAIN") return decoder.sequence(data, present, count);
    if (encoding === "RLE" && chunk.element.type === "BOOLEAN") {
      const truths = { address: workspace.put(Float64Array.of(0, 1)), size: 2 };
      return lookedUp(workspace, sized(workspace, data), 1, truths, present, count);
    }
    if (encoding?.endsWith("_DICTIONARY")) {
      const indices = { start: data.start + 1, end: data.end };
      return lookedUp(workspace, indices, workspace.u8[data.start], dictionary, present, count);
    }
    if (!file.asPlain) throw new Error("a page's encoding is not one that its column lists");
    const plain = file.asPlain(
      workspace.u8.slice(data.start, data.end),
      encoding,
      present,
      chunk.element,
    );
    return decoder.sequence(regionOf(workspace, plain), present, count);
  };

  for (const page of pagesOf(file.bytes, chunk.metadata, target.length)) {
    const { count } = page;
    const { top } = workspace;
    const codec = page.isCompressed ? chunk.metadata.codec : "UNCOMPRESSED";
    let data = file.unpack(workspace, codec, page.bytes, page.unpackedSize);
    if (page.isDictionary) {
      dictionary = { address: decoder.sequence(data, count), size: count };
      continue;
    }
    let present = count;
    const levels = workspace.reserve(count, 4);
    if (chunk.element.repetition_type !== "REQUIRED") {
      const runs = page.levels ? regionOf(workspace, page.levels) : sized(workspace, data);
      if (!page.levels) data = { start: runs.end, end: data.end };
      present = exports.unpackRuns(runs.start, runs.end, 1, count, levels);
    }
    const values = valuesOf(page, data, present);
    if (present < count) exports.spread(values, present, levels, count);
    decoder.copyOut(values, count, target, row);
    row += count;
    workspace.top = top;
  }
  workspace.top = base;
}

/** The bytes at the start of a region that come after their own count. */
function sized({ u8 }: Workspace, region: Region): Region {
  const size = new DataView(u8.buffer).getUint32(region.start, true);
  demandBytes(region, 4 + size);
  return { start: region.start + 4, end: region.start + 4 + size };
}

function lookedUp(
  workspace: Workspace,
  runs: Region,
  bits: number,
  { address, size }: Dictionary,
  count: number,
  room: number,
): number {
  const indices = workspace.reserve(count, 4);
  const values = workspace.reserve(room, 8);
  workspace.exports.unpackRuns(runs.start, runs.end, bits, count, indices);
  workspace.exports.lookUp(indices, count, address, size, values);
  return values;
}
