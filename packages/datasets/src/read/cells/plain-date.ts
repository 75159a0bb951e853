export const DAY = 86_400_000;

const ZERO = 0x30;
const DAY_LENGTH = "2024-03-25".length;
const TIME_LENGTH = "2024-03-25 10:30:00".length;
const MONTH_DAYS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/** From 1 March of the year 0 to 1 January 1970. */
const EPOCH_DAYS = 719_468;

/** Midnight in milliseconds since 1970, or NaN if there is no such day. January is month 1. */
export function midnightOf(year: number, month: number, day: number): number {
  const isLeapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  if (!(month >= 1 && month <= 12 && day >= 1)) return Number.NaN;
  if (day > MONTH_DAYS[month - 1] + Number(isLeapDay)) return Number.NaN;
  // Counting from March puts the leap day last, and gives every five months 153 days.
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  const dayOfYear = Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day - 1;
  return (365 * years + leapDays + dayOfYear - EPOCH_DAYS) * DAY;
}

/** Milliseconds since midnight, or NaN if there is no such time. */
export function timeOfDay(hour: number, minute: number, second: number): number {
  return hour < 24 && minute < 60 && second < 60
    ? ((hour * 60 + minute) * 60 + second) * 1000
    : Number.NaN;
}

/**
 * The date in `text` from `start` to `end`, if it is written as 2024-03-25 or 2024-03-25 10:30:00.
 * NaN for anything else, which `parseDate` then takes.
 */
export function plainDate(text: string, start: number, end: number): number {
  const length = end - start;
  if (length !== DAY_LENGTH && length !== TIME_LENGTH) return Number.NaN;
  if (text[start + 4] !== "-" || text[start + 7] !== "-") return Number.NaN;
  const year = 100 * twoDigits(text, start) + twoDigits(text, start + 2);
  const midnight = midnightOf(year, twoDigits(text, start + 5), twoDigits(text, start + 8));
  if (length === DAY_LENGTH) return midnight;
  const at = start + DAY_LENGTH;
  const isTime =
    (text[at] === " " || text[at] === "T") && text[at + 3] === ":" && text[at + 6] === ":";
  if (!isTime) return Number.NaN;
  return (
    midnight + timeOfDay(twoDigits(text, at + 1), twoDigits(text, at + 4), twoDigits(text, at + 7))
  );
}

function twoDigits(text: string, at: number): number {
  const tens = text.charCodeAt(at) - ZERO;
  const units = text.charCodeAt(at + 1) - ZERO;
  return tens >= 0 && tens <= 9 && units >= 0 && units <= 9 ? 10 * tens + units : Number.NaN;
}
