import { Dictionary } from "../../cells/dictionary.js";
import { FLOATING, SIGNED, UNSIGNED, type Workspace } from "./columns.wasm.js";
import type { Region } from "./unpack.js";

/** How one value is stored. */
export interface Storage {
  readonly type: "signed" | "unsigned" | "floating" | "bytes";
  /** 0 if the length varies. */
  readonly bits: number;
}

/** The cell that a value's bytes stand for. The bytes must not be kept. */
export type CellOfBytes = (bytes: Uint8Array) => unknown;

const TYPES = { signed: SIGNED, unsigned: UNSIGNED, floating: FLOATING, bytes: UNSIGNED };
const MOST_CACHED = 1 << 16;
const CACHE_BYTES = 1 << 23;

export function demandBytes({ start, end }: Region, bytes: number): void {
  if (!(bytes <= end - start)) throw new Error("a column has fewer values than it claims");
}

/**
 * Turns one column's stored values into float64 in a workspace: the numbers themselves, or codes for
 * their bytes. Each method returns the address of its result.
 */
export class ValueDecoder {
  readonly workspace: Workspace;
  /** What the codes stand for. */
  readonly cells: unknown[] = [];
  /** False once an integer has been too large to keep all its digits. */
  isExact = true;
  readonly #storage: Storage;
  readonly #reading: CellOfBytes | number;
  readonly #texts = new Dictionary();

  /** `reading` makes codes if it is a function. Otherwise it is what long integers are divided by. */
  constructor(
    workspace: Workspace,
    storage: Storage,
    reading: CellOfBytes | number = 1,
    rowCount = 0,
  ) {
    this.workspace = workspace;
    this.#storage = storage;
    this.#reading = reading;
    if (typeof reading === "number") return;
    const entries = Math.min(MOST_CACHED, 2 ** (32 - Math.clz32(rowCount)));
    workspace.exports.startCache(workspace.allocate(CACHE_BYTES), CACHE_BYTES, entries);
  }

  /** Values that lie one after another. There is room for `room` of them in the result. */
  sequence(region: Region, count: number, room = count): number {
    const { workspace } = this;
    const { type, bits } = this.#storage;
    demandBytes(region, (count * (bits || 32)) / 8);
    if (typeof this.#reading !== "number") {
      const find = (spans: number): void =>
        workspace.exports.spansInSequence(region.start, region.end, bits / 8, count, spans);
      return this.spans(find, count, room);
    }
    const to = workspace.reserve(room, 8);
    if (!workspace.exports.widen(region.start, count, TYPES[type], bits, this.#reading, to))
      this.isExact = false;
    return to;
  }

  /** Values whose spans `find` writes to the address that it is given. */
  spans(find: (spans: number) => void, count: number, room = count): number {
    const { workspace, cells } = this;
    const cellOf = this.#reading as CellOfBytes;
    const to = workspace.reserve(room, 8);
    const spans = workspace.reserve(count, 8);
    find(spans);
    const added = workspace.exports.codeSpans(spans, count, cells.length, to);
    const shared = workspace.exports.mayRepeat() ? this.#texts : undefined;
    const { u8, i32 } = workspace;
    for (let at = spans / 4; at < spans / 4 + 2 * added; at += 2) {
      const start = i32[at] >>> 0;
      const cell = cellOf(u8.subarray(start, start + i32[at + 1]));
      const isShared = shared && typeof cell === "string";
      cells.push(isShared ? shared.texts[shared.codeOf(cell, 0, cell.length)] : cell);
    }
    workspace.top = spans;
    return to;
  }

  /** Copies a result out, to `values` from `row` on. */
  copyOut(address: number, count: number, values: Float64Array, row: number): void {
    values.set(this.workspace.f64.subarray(address / 8, address / 8 + count), row);
  }
}
