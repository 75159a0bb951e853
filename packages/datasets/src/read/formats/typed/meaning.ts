import { SepalError, show } from "@sepal/linalg";
import { DAY } from "@sepal/linalg/cells";
import { type Field, Type } from "@uwdata/flechette";

/** What the numbers that Arrow or Parquet store stand for. */
export type Meaning =
  | { readonly is: "number" | "boolean" }
  | { readonly is: "decimal"; readonly scale: number }
  /** A time of day is the duration since midnight. */
  | { readonly is: "duration" | "instant"; readonly ticksPerSecond: number }
  | { readonly is: "period"; readonly startOf: (count: number) => number };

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

/** Undefined for text, and for what is not a single value. */
export function meaningOf({ name, type, metadata }: Field): Meaning | undefined {
  if (metadata?.get("ARROW:extension:name") === "pandas.period") {
    return periodOf(JSON.parse(metadata.get("ARROW:extension:metadata") ?? "").freq, name);
  }
  switch (type.typeId) {
    case Type.Int:
    case Type.Float:
      return { is: "number" };
    case Type.Bool:
      return { is: "boolean" };
    case Type.Decimal:
      return { is: "decimal", scale: type.scale };
    case Type.Date:
      return type.unit === 0 ? DAYS : { is: "instant", ticksPerSecond: 1000 };
    case Type.Timestamp:
      return { is: "instant", ticksPerSecond: 1000 ** type.unit };
    case Type.Time:
    case Type.Duration:
      return { is: "duration", ticksPerSecond: 1000 ** type.unit };
    default:
      return undefined;
  }
}

/** pandas counts periods from 1970. A frequency such as Q-MAR also names where a year or week ends. */
function periodOf(frequency: string, column: string): Meaning {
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
