export const DAY = 86_400_000;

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
