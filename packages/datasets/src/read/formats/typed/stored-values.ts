import type { RawCell } from "../../cells/read-cell.js";
import type { Cells } from "../../cells/read-columns.js";
import { integerOfBytes } from "../../source.js";
import { kernel } from "./columns.wasm.js";
import type { Meaning } from "./meaning.js";
import { type CellOfBytes, type Storage, ValueDecoder } from "./value-decoder.js";

/** A column of Arrow or Parquet that has one value in each row. */
export interface StoredColumn {
  readonly storage: Storage;
  readonly meaning: Meaning;
  readonly rowCount: number;
  /** Gives each row's decoded value, or NaN where it is missing. */
  decode(decoder: ValueDecoder): Float64Array;
}

/** The range of a `Date`. Databases write their infinite dates beyond it. */
const LATEST_TIME = 8.64e15;
/** Far more than any database gives a decimal. */
const MOST_DIGITS = 2000;

/** The cells that stored values stand for. Durations are in milliseconds, as dates are. */
export function cellsFrom(column: StoredColumn): Cells {
  const { storage, meaning } = column;
  const integerOf: CellOfBytes = (bytes) => integerIn(bytes, storage);
  if (meaning.is === "bytes") return coded(column, meaning.cellOf);
  if (meaning.is === "decimal") return decimals(coded(column, integerOf), meaning.scale);
  // Both are whole, so that neither step rounds more than it must.
  const ticks = "ticksPerSecond" in meaning ? meaning.ticksPerSecond : 1000;
  const [factor, divisor] = [Math.max(1, 1000 / ticks), Math.max(1, ticks / 1000)];
  const { values, isExact } = decoded(column, meaning.is === "instant" ? divisor : 1);
  switch (meaning.is) {
    case "instant":
      return dates(values, (count) => count * factor);
    case "period":
      return dates(values, meaning.startOf);
    case "duration":
      return { kind: "number", values: values.map((count) => (count * factor) / divisor) };
    default:
      return isExact ? { kind: meaning.is, values } : coded(column, integerOf);
  }
}

function decoded(
  column: StoredColumn,
  reading: CellOfBytes | number,
): { values: Float64Array; cells: unknown[]; isExact: boolean } {
  return kernel.run((workspace) => {
    const decoder = new ValueDecoder(workspace, column.storage, reading, column.rowCount);
    try {
      return { values: column.decode(decoder), cells: decoder.cells, isExact: decoder.isExact };
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      throw new Error("a column's values are malformed", { cause });
    }
  });
}

function coded(column: StoredColumn, cellOf: CellOfBytes): Cells {
  const { values, cells } = decoded(column, cellOf);
  const isText = cells.length > 0 && cells.every((cell) => typeof cell === "string");
  if (isText) return { kind: "string", values, texts: cells };
  return Array.from(values, (code) => (Number.isNaN(code) ? null : cells[code]));
}

function dates(values: Float64Array, timeOf: (count: number) => number): Cells {
  for (let i = 0; i < values.length; i++) {
    const time = timeOf(values[i]);
    values[i] = Math.abs(time) <= LATEST_TIME ? time : Number.NaN;
  }
  return { kind: "date", values };
}

/** Whole numbers keep all their digits, since they may be ids. Any other is rounded once. */
function decimals(stored: Cells, scale: number): RawCell[] {
  if (!(Math.abs(scale) <= MOST_DIGITS)) throw new Error("a decimal's scale is malformed");
  const units = stored as readonly (bigint | null)[];
  const one = 10n ** BigInt(Math.max(scale, 0));
  const areWhole = scale >= 0 && units.every((value) => value === null || value % one === 0n);
  return units.map((value) =>
    value === null ? null : areWhole ? value / one : Number(`${value}e${-scale}`),
  );
}

/** Parquet's own integers of any length have their most significant byte first. */
function integerIn(bytes: Uint8Array, { type }: Storage): bigint {
  if (bytes.length > MOST_DIGITS) throw new Error("a decimal is too long");
  const signed = integerOfBytes(type === "bytes" ? bytes.toReversed() : bytes);
  return type === "unsigned" ? BigInt.asUintN(8 * bytes.length, signed) : signed;
}
