import { DAY } from "@sepal/linalg/cells";

/** A sheet stores every date and time as a number of days, and only its format tells what it is. */
export type Shown = "number" | "date" | "clock" | "duration";

/** Formats that a workbook names by number alone. Those from 27 to 36 and from 50 are Asian. */
const BUILT_IN: readonly (readonly [first: number, last: number, shown: Shown])[] = [
  [14, 17, "date"],
  [18, 21, "clock"],
  [22, 22, "date"],
  [27, 31, "date"],
  [32, 35, "clock"],
  [36, 36, "date"],
  [45, 45, "clock"],
  [46, 46, "duration"],
  [47, 47, "clock"],
  [50, 58, "date"],
];

/** Quoted and escaped text, padding, and words whose letters are not fields. */
const LITERAL = /"[^"]*"|[\\_*].|general|standard/gi;

/** The day number of 1 January 1970. */
const EPOCH = { from1900: 25_569, from1904: 24_107 };
/** Excel counts a 29 February 1900, so the days before it are one out. */
const FALSE_LEAP_DAY = 60;
/** A clock's format on more days than this hides a date. */
const LONGEST_CLOCK = 366;

export function shownBy(id: number, code: string | undefined): Shown {
  if (code === undefined) {
    return BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? "number";
  }
  const bare = code.replace(LITERAL, "");
  if (/\[(?:h+|m+|s+)\]/i.test(bare)) return "duration";
  const fields = bare.replace(/\[[^[\]]*\]/g, "");
  if (/[yd]/i.test(fields)) return "date";
  if (/[hs]/i.test(fields)) return "clock";
  return /m/i.test(fields) ? "date" : "number";
}

/** A stored number as what it shows. Times of day and durations are in milliseconds. */
export function shownValue(days: number, shown: Shown, isFrom1904: boolean): number | Date {
  if (shown === "number") return days;
  if (shown === "duration" || (shown === "clock" && days < LONGEST_CLOCK)) {
    return Math.round(days * DAY);
  }
  const epoch = isFrom1904
    ? EPOCH.from1904
    : EPOCH.from1900 - Number(days > 0 && days < FALSE_LEAP_DAY);
  const date = new Date(Math.round((days - epoch) * DAY));
  return Number.isNaN(date.getTime()) ? days : date;
}
