// Dates that are written as milliseconds since 1970, as pandas does in JSON.
import { DAY } from "@sepal/linalg/cells";

/** The year 2200. */
export const LATEST_TIME = 84_006 * DAY;
/** Whole days that all stay below ten years are durations, and not dates around 1970. */
const LONGEST_DURATION = 3650 * DAY;

/** Several amounts are all multiples of a day in milliseconds only if they are dates. */
export function areMidnights(values: Float64Array): boolean {
  const isMidnight = (value: number): boolean => value % DAY === 0 && Math.abs(value) < LATEST_TIME;
  if (!values.every((value) => Number.isNaN(value) || isMidnight(value))) return false;
  return (
    values.some((value) => Math.abs(value) >= LONGEST_DURATION) &&
    new Set(values.filter(Boolean)).size > 1
  );
}
