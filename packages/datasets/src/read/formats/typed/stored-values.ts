import type { RawCell } from "../../cells/read-cell.js";
import type { Cells } from "../../cells/read-columns.js";
import type { Meaning } from "./meaning.js";

/** A run of a column's stored values. One is missing if it is null, or its bit in `validity` is 0. */
export interface Chunk {
  readonly values: ArrayLike<unknown>;
  readonly validity?: Uint8Array;
}

const WORD = 2 ** 32;
/** The range of a `Date`. Databases write their infinite dates beyond it. */
const LATEST_TIME = 8.64e15;

/** The cells that stored values stand for. Durations are in milliseconds, as dates are. */
export function cellsFrom(chunks: readonly Chunk[], meaning: Meaning | undefined): Cells {
  if (meaning === undefined) return joined(chunks);
  if (meaning.is === "decimal") return decimals(joined(chunks), meaning.scale);
  if (meaning.is === "instant" || meaning.is === "period")
    return { kind: "date", values: timesOf(chunks, meaning) };
  const values = numbersOf(chunks);
  if (meaning.is === "duration") {
    const [factor, divisor] = toMilliseconds(meaning.ticksPerSecond);
    return { kind: "number", values: values.map((ticks) => (ticks * factor) / divisor) };
  }
  return chunks.some(holdsBigInts) && mayBeRounded(values)
    ? joined(chunks)
    : { kind: meaning.is, values };
}

/** Both are whole, so that neither step rounds more than it must. */
function toMilliseconds(ticksPerSecond: number): [factor: number, divisor: number] {
  return [Math.max(1, 1000 / ticksPerSecond), Math.max(1, ticksPerSecond / 1000)];
}

function mayBeRounded(values: Float64Array): boolean {
  for (let i = 0; i < values.length; i++)
    if (Math.abs(values[i]) > Number.MAX_SAFE_INTEGER) return true;
  return false;
}

function timesOf(chunks: readonly Chunk[], meaning: Meaning): Float64Array {
  const [factor, divisor] =
    meaning.is === "instant" ? toMilliseconds(meaning.ticksPerSecond) : [1, 1];
  const times = numbersOf(chunks, divisor);
  const startOf = meaning.is === "period" ? meaning.startOf : undefined;
  for (let i = 0; i < times.length; i++) {
    const time = startOf ? startOf(times[i]) : times[i] * factor;
    times[i] = Math.abs(time) <= LATEST_TIME ? time : Number.NaN;
  }
  return times;
}

function lengthOf(chunks: readonly Chunk[]): number {
  return chunks.reduce((sum, { values }) => sum + values.length, 0);
}

function isPresent(validity: Uint8Array, i: number): boolean {
  return ((validity[i >> 3] >> (i & 7)) & 1) === 1;
}

function holdsBigInts({ values }: Chunk): boolean {
  return (
    typeof (Array.isArray(values) ? values.find((value) => value !== null) : values[0]) === "bigint"
  );
}

function joined(chunks: readonly Chunk[]): unknown[] {
  const cells = new Array<unknown>(lengthOf(chunks));
  let at = 0;
  for (const { values, validity } of chunks) {
    for (let i = 0; i < values.length; i++) {
      cells[at++] = !validity || isPresent(validity, i) ? values[i] : null;
    }
  }
  return cells;
}

/** With NaN for a missing value. Integers of 64 bits are first divided, exactly, and rounded down. */
function numbersOf(chunks: readonly Chunk[], divisor = 1): Float64Array {
  const numbers = new Float64Array(lengthOf(chunks));
  let at = 0;
  for (const { values, validity } of chunks) {
    const part = numbers.subarray(at, at + values.length);
    at += values.length;
    if (values instanceof BigInt64Array) setLongs(part, values, divisor);
    else if (holdsBigInts({ values }))
      setBigInts(part, values as ArrayLike<bigint | null>, divisor);
    else if (Array.isArray(values)) setEach(part, values);
    else part.set(values as ArrayLike<number>);
    if (!validity) continue;
    for (let i = 0; i < part.length; i++) if (!isPresent(validity, i)) part[i] = Number.NaN;
  }
  return numbers;
}

/** Long division by halves, since making a bigint of each value would take far longer. */
function setLongs(numbers: Float64Array, longs: BigInt64Array, divisor: number): void {
  const halves = new Int32Array(longs.buffer, longs.byteOffset, 2 * longs.length);
  for (let i = 0; i < numbers.length; i++) {
    const high = halves[2 * i + 1];
    const low = halves[2 * i] >>> 0;
    if (divisor === 1) numbers[i] = high * WORD + low;
    else {
      const quotient = Math.floor(high / divisor);
      numbers[i] =
        quotient * WORD + Math.floor(((high - quotient * divisor) * WORD + low) / divisor);
    }
  }
}

function setBigInts(
  numbers: Float64Array,
  values: ArrayLike<bigint | null>,
  divisor: number,
): void {
  const by = BigInt(divisor);
  for (let i = 0; i < numbers.length; i++) {
    const value = values[i];
    if (value === null) numbers[i] = Number.NaN;
    else numbers[i] = divisor === 1 ? Number(value) : Number(value / by) - Number(value % by < 0n);
  }
}

function setEach(numbers: Float64Array, values: readonly unknown[]): void {
  for (let i = 0; i < numbers.length; i++)
    numbers[i] = values[i] === null ? Number.NaN : Number(values[i]);
}

/** Whole numbers keep all their digits, since they may be ids. Any other is rounded once. */
function decimals(stored: readonly unknown[], scale: number): RawCell[] {
  const units = stored.map((value) => (value === null ? null : integerOf(value)));
  const one = 10n ** BigInt(Math.max(scale, 0));
  const areWhole = scale >= 0 && units.every((value) => value === null || value % one === 0n);
  return units.map((value) =>
    value === null ? null : areWhole ? value / one : Number(`${value}e${-scale}`),
  );
}

/** Parquet's bytes are in two's complement, most significant first. */
function integerOf(stored: unknown): bigint {
  if (!(stored instanceof Uint8Array)) return BigInt(stored as number | bigint);
  return BigInt.asIntN(
    8 * stored.length,
    stored.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
  );
}
