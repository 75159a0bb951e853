import type { ColumnReader } from "../cells/column-reader.js";
import type { Body } from "../grid/body.js";
import {
  CACHED,
  CELL_INTS,
  COLUMN_INTS,
  kernel,
  RESULTS,
  SKIPPED,
  UNDECIDED,
  type Workspace,
} from "./rows.wasm.js";
import { type Dialect, type Place, type Shortcut, unquoted } from "./tokenizer.js";

/** Shorter text is not worth starting the kernel for, and longer holds a very long row. */
const SHORTEST_TEXT = 1 << 14;
const LONGEST_TEXT = 1 << 20;
const BLOCK_CELLS = 1 << 15;
/** Blocks start small and double, since the first rows teach the kernel what the later ones hold. */
const FIRST_BLOCK_ROWS = 2;
const CACHED_TEXTS = 1 << 16;
const CACHE_BYTES = 1 << 22;
/** So that a column of ids leaves room in the cache for the others. */
const MOST_CACHED_IN_COLUMN = CACHED_TEXTS / 4;
/** Where the kernel gets no further than this, the tokenizer keeps ever more rows for itself. */
const FEWEST_ROWS = 4;
const LAST_LINE = 2 ** 31 - 1;

const encoder = /* @__PURE__ */ new TextEncoder();

/** Where things lie in the workspace. */
interface Memory {
  readonly workspace: Workspace;
  readonly columns: number;
  readonly values: number;
  readonly cells: number;
  readonly text: number;
}

function modeOf(column: ColumnReader | undefined): number {
  if (!column || column.isIgnored) return SKIPPED;
  const { target } = column;
  return target ? (target.plainMark ?? CACHED) : UNDECIDED;
}

/**
 * Takes a CSV file's regular rows in blocks, through a kernel. That converts plain numbers and the
 * texts that a column has seen before. Every other cell goes to its column as the tokenizer's would.
 */
export class RegularRows implements Shortcut {
  readonly #dialect: Dialect;
  readonly #body: Body;
  readonly #stride: number;
  readonly #cachedCounts: Int32Array;
  /** Null where there is no WebAssembly, or the kernel cannot take this file. */
  #memory: Memory | null | undefined;
  #blockRows = FIRST_BLOCK_ROWS;
  #pause = 0;
  #nextPause = 0;
  #text = "";
  #end = 0;
  /** One place in the text, as an address and as an index. It only moves forward. */
  #address = 0;
  #index = 0;

  constructor(dialect: Dialect, body: Body) {
    this.#dialect = dialect;
    this.#body = body;
    // An odd stride keeps the columns from competing for the same lines of the processor's cache.
    this.#stride = Math.floor(BLOCK_CELLS / body.columns.length) | 1;
    this.#cachedCounts = new Int32Array(body.columns.length);
  }

  begin(text: string): boolean {
    if (text.length < SHORTEST_TEXT || text.length > LONGEST_TEXT) return false;
    if (this.#memory === undefined) this.#memory = this.#prepare();
    if (!this.#memory) return false;
    const { workspace, text: address } = this.#memory;
    this.#text = text;
    this.#end =
      address +
      encoder.encodeInto(text, workspace.u8.subarray(address, address + 3 * text.length)).written;
    workspace.u8[this.#end] = 0;
    this.#address = address;
    this.#index = 0;
    return true;
  }

  advance(place: Place): void {
    if (!this.#memory || this.#pause-- > 0) return;
    const { exports, i32 } = this.#memory.workspace;
    let total = 0;
    while (place.at < this.#text.length) {
      const { rows, stopLine } = this.#body.roomAt(place.line);
      const wanted = Math.min(rows, this.#blockRows, this.#stride);
      if (wanted === 0) return;
      this.#address = this.#isAscii
        ? this.#memory.text + place.at
        : exports.skipUnits(this.#address, place.at - this.#index);
      this.#index = place.at;
      const count = this.#readBlock(
        this.#memory,
        place.line,
        Math.min(stopLine, LAST_LINE),
        wanted,
      );
      const [end, line, lastLine] = i32.subarray(RESULTS / 4);
      if (count > 0) this.#body.tookRegular(count, lastLine);
      place.at = this.#indexOf(end);
      place.line = line;
      total += count;
      if (count < wanted) break;
      this.#blockRows = Math.min(2 * this.#blockRows, this.#stride);
    }
    const isStuck = total < FEWEST_ROWS && place.at < this.#text.length;
    this.#pause = this.#nextPause = isStuck ? Math.min(2 * this.#nextPause + 1, this.#stride) : 0;
  }

  /** Call it once, in a `finally`. */
  release(): void {
    this.#memory?.workspace.release();
  }

  get #isAscii(): boolean {
    return this.#end - (this.#memory as Memory).text === this.#text.length;
  }

  #indexOf(address: number): number {
    const { exports } = (this.#memory as Memory).workspace;
    this.#index += this.#isAscii
      ? address - this.#address
      : exports.unitsBetween(this.#address, address);
    this.#address = address;
    return this.#index;
  }

  #prepare(): Memory | null {
    const { delimiter, quote } = this.#dialect;
    const { columns, lastName } = this.#body;
    const name = lastName?.text ?? "";
    const isEscaped = name.includes("\n") || (quote && name.includes(quote));
    if (/[^\t -~]/.test(delimiter + (quote || "")) || delimiter === quote || isEscaped) return null;
    let workspace: Workspace;
    try {
      workspace = kernel.acquire();
    } catch {
      return null;
    }
    const width = columns.length;
    const nameBytes = encoder.encode(name);
    const memory = {
      columns: workspace.allocateZeros(4 * COLUMN_INTS * width),
      values: workspace.allocate(8 * width * this.#stride),
      cells: workspace.allocate(4 * CELL_INTS * width * this.#stride),
    };
    workspace.configure({
      ...memory,
      delimiter: delimiter.charCodeAt(0),
      quote: quote ? quote.charCodeAt(0) : -1,
      width,
      stride: this.#stride,
      name: workspace.put(nameBytes),
      nameLength: nameBytes.length,
      nameColumn: lastName?.column ?? -1,
    });
    workspace.exports.startCache(workspace.allocate(CACHE_BYTES), CACHE_BYTES, CACHED_TEXTS);
    return { ...memory, workspace, text: workspace.reserve(LONGEST_TEXT, 3) };
  }

  #readBlock(memory: Memory, line: number, stopLine: number, wanted: number): number {
    const { exports, i32, f64 } = memory.workspace;
    const { columns } = this.#body;
    const modes = memory.columns / 4;
    for (let j = 0; j < columns.length; j++) i32[modes + COLUMN_INTS * j] = modeOf(columns[j]);
    const count = exports.readRows(this.#address, this.#end, line, stopLine, wanted);
    this.#readCells(memory, i32[RESULTS / 4 + 3]);
    for (let j = 0; j < columns.length && count > 0; j++) {
      const mode = i32[modes + COLUMN_INTS * j];
      const first = memory.values / 8 + j * this.#stride;
      if (mode !== SKIPPED && mode !== UNDECIDED)
        columns[j]?.target?.values.append(f64.subarray(first, first + count));
    }
    return count;
  }

  /** Has the columns read the cells that the kernel could not. */
  #readCells(memory: Memory, count: number): void {
    const { exports, i32, f64 } = memory.workspace;
    for (let i = 0, at = memory.cells / 4; i < count; i++, at += CELL_INTS) {
      const j = i32[at];
      const row = i32[at + 1];
      const line = i32[at + 2];
      const mode = i32[memory.columns / 4 + COLUMN_INTS * j];
      if (mode === SKIPPED) continue;
      let text = this.#text;
      let start = this.#indexOf(i32[at + 3]);
      let end = this.#indexOf(i32[at + 4]);
      const needsUnquoting = i32[at + 5] === 1;
      if (needsUnquoting) {
        text = unquoted(text.slice(start, end), this.#dialect.quote as string);
        start = 0;
        end = text.length;
      }
      const column = this.#body.columns[j] as ColumnReader;
      const { target } = column;
      if (mode === UNDECIDED || !target) {
        column.addText(text, start, end, line);
        continue;
      }
      const value = target.readText(text, start, end, line, target.values.length + row);
      f64[memory.values / 8 + j * this.#stride + row] = value;
      const isWorthKeeping =
        target.isRepeatable && !needsUnquoting && this.#cachedCounts[j] < MOST_CACHED_IN_COLUMN;
      if (isWorthKeeping && exports.remember(j, i32[at + 3], i32[at + 4], value))
        this.#cachedCounts[j]++;
    }
  }
}
