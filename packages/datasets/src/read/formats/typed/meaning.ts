import { SepalError, show } from "@sepal/linalg";
import { DAY } from "@sepal/linalg/cells";
import { uint16ToFloat64 } from "apache-arrow/util/math";
import type { CellOfBytes } from "./value-decoder.js";

/** What the values that Arrow or Parquet store stand for. */
export type Meaning =
  | { readonly is: "number" | "boolean" }
  | { readonly is: "decimal"; readonly scale: number }
  /** A time of day is the duration since midnight. */
  | { readonly is: "duration" | "instant"; readonly ticksPerSecond: number }
  | { readonly is: "period"; readonly startOf: (count: number) => number }
  /** Text, and whatever else is converted once for each distinct value. */
  | { readonly is: "bytes"; readonly cellOf: CellOfBytes };

const NO_BYTES = new Uint8Array();
const decoder = /* @__PURE__ */ new TextDecoder();

export const TEXT: Meaning = { is: "bytes", cellOf: (bytes) => decoder.decode(bytes) };
/** A column that holds any is left out, so their content does not matter. */
export const BINARY: Meaning = { is: "bytes", cellOf: () => NO_BYTES };
export const HALF_FLOAT: Meaning = {
  is: "bytes",
  cellOf: ([low, high]) => uint16ToFloat64(low | (high << 8)),
};
export const DAYS: Meaning = { is: "period", startOf: (days) => days * DAY };

const MONTHS = "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ");
const WEEKDAYS = "SUN MON TUE WED THU FRI SAT".split(" ");
const MONTHS_IN: Record<string, number> = { Y: 12, A: 12, Q: 3, M: 1 };
/** pandas has renamed its units, so each has two names. */
const MILLISECONDS_IN: Record<string, number> = {
  D: DAY,
  h: 3_600_000,
  H: 3_600_000,
  min: 60_000,
  T: 60_000,
  s: 1000,
  S: 1000,
  ms: 1,
  L: 1,
};
/** pandas' week 0 of those that end on a Sunday starts this many days before 1970. */
const FIRST_WEEK = 10;

/** pandas counts periods from 1970. A frequency such as Q-MAR also names where a year or week ends. */
export function periodOf(frequency: string, column: string): Meaning {
  const [unit, end] = frequency.replace(/^\d+/, "").split("-");
  const is = "period";
  if (Object.hasOwn(MONTHS_IN, unit)) {
    const early = end ? MONTHS.length - 1 - MONTHS.indexOf(end) : 0;
    return { is, startOf: (count) => Date.UTC(1970, count * MONTHS_IN[unit] - early) };
  }
  if (unit === "W") {
    return { is, startOf: (count) => (7 * count + WEEKDAYS.indexOf(end) - FIRST_WEEK) * DAY };
  }
  if (Object.hasOwn(MILLISECONDS_IN, unit))
    return { is, startOf: (count) => count * MILLISECONDS_IN[unit] };
  throw new SepalError(
    "unsupported",
    `Column ${show(column)} holds pandas' periods of frequency ${show(frequency)}, which cannot be read. Save its to_timestamp().`,
    { columns: [column] },
  );
}
