import { midnightOf, timeOfDay } from "./calendar.js";

/** Milliseconds since 1970 under each order. NaN where that order gives no such day. */
interface WrittenDate {
  readonly monthFirst: number;
  readonly dayFirst: number;
}

const MINUTE = 60_000;
const LONGEST_DATE = 64;
/** As in POSIX, 68 is 2068 and 69 is 1969. */
const CENTURY_PIVOT = 69;

const MONTHS = [
  "january",
  "february",
  "march",
  "april",
  "may",
  "june",
  "july",
  "august",
  "september",
  "october",
  "november",
  "december",
];

const WEEKDAY = /(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?/;
/** Captures the hour, minute, second, fraction, half of the day and offset. */
const TIME =
  /(?:(?:T|,? +(?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([ap])\.?m\.?)? ?(?:Z|UTC|GMT)?([-+]\d\d(?::?\d\d)?)?)?/;

/** Each pattern captures three parts of a day, and the time follows. */
function withTime(day: RegExp): RegExp {
  return new RegExp(`^${WEEKDAY.source}${day.source}${TIME.source}$`, "i");
}

const YEAR_FIRST = /* @__PURE__ */ withTime(/(\d{4})[-/.](\d\d?|[a-z]{3,9})[-/.](\d\d?)/);
// With points and a short year, only the full 01.02.24 is a date: 1.2.24 is a version.
const YEAR_LAST = /* @__PURE__ */ withTime(
  /(?!\d\.\d+\.\d\d\b|\d+\.\d\.\d\d\b)(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)/,
);
const DAY_AND_NAME = /* @__PURE__ */ withTime(
  /(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)/,
);
const NAME_AND_DAY = /* @__PURE__ */ withTime(
  /([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)/,
);

/** Reads the common spellings of a date. A time with no offset is taken as UTC. */
export function parseDate(text: string): WrittenDate | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const inEitherOrder = (time: number): WrittenDate | undefined =>
    Number.isNaN(time) ? undefined : { monthFirst: time, dayFirst: time };
  let match = YEAR_FIRST.exec(text);
  if (match) return inEitherOrder(dayOf(match[1], match[2], match[3]) + timeOf(match));
  match = DAY_AND_NAME.exec(text);
  if (match) return inEitherOrder(dayOf(match[3], match[2], match[1]) + timeOf(match));
  match = NAME_AND_DAY.exec(text);
  if (match) return inEitherOrder(dayOf(match[3], match[1], match[2]) + timeOf(match));
  match = YEAR_LAST.exec(text);
  if (!match) return undefined;
  const monthFirst = dayOf(match[3], match[1], match[2]) + timeOf(match);
  const dayFirst = dayOf(match[3], match[2], match[1]) + timeOf(match);
  return Number.isNaN(monthFirst) && Number.isNaN(dayFirst) ? undefined : { monthFirst, dayFirst };
}

function dayOf(yearText: string, monthText: string, dayText: string): number {
  let year = Number(yearText);
  if (yearText.length === 2) year += year < CENTURY_PIVOT ? 2000 : 1900;
  const month =
    monthText.length > 2
      ? MONTHS.findIndex((name) => name.startsWith(monthText.toLowerCase())) + 1
      : Number(monthText);
  return midnightOf(year, month, Number(dayText));
}

function timeOf(match: RegExpExecArray): number {
  if (match[4] === undefined) return 0;
  const [fraction, half, offset] = [match[7], match[8], match[9]];
  let hour = Number(match[4]);
  const minute = Number(match[5]);
  const second = Number(match[6] ?? 0);
  if (half && hour > 12) return Number.NaN;
  if (half) hour = (hour % 12) + (half.toLowerCase() === "p" ? 12 : 0);
  const milliseconds = fraction ? Number(fraction.padEnd(3, "0").slice(0, 3)) : 0;
  const ahead = offset ? minutesAhead(offset) : 0;
  return timeOfDay(hour, minute, second) + milliseconds - ahead * MINUTE;
}

function minutesAhead(offset: string): number {
  const minutes = Number(offset.slice(1, 3)) * 60 + Number(offset.slice(3).replace(":", ""));
  return offset[0] === "-" ? -minutes : minutes;
}
