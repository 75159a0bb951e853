import { midnightOf, timeOfDay } from "@sepal/linalg/cells";

const ZERO = 0x30;
const DAY_LENGTH = "2024-03-25".length;
const TIME_LENGTH = "2024-03-25 10:30:00".length;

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
