import { rules } from "@sepal/linalg/options";
import { type Features, withValues } from "../../data/features.js";
import { derivedColumn, type Encoder } from "./encoder.js";
import { type Categories, categoryIndicators, type Scaling, scaled } from "./values.js";

export const DATE_PARTS = ["trend", "hour", "weekday", "month"] as const;

export type DatePart = (typeof DATE_PARTS)[number];

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** In UTC: days since 1970, the hour from 0, the weekday from 1 for Monday, or the month from 1. */
export function partOfDate(time: number, part: DatePart): number {
  if (part === "trend") return time / DAY;
  if (part === "month") return new Date(time).getUTCMonth() + 1;
  const days = Math.floor(time / DAY);
  // 1970 began on a Thursday.
  return part === "hour"
    ? Math.floor(time / HOUR) - 24 * days
    : days + 4 - 7 * Math.floor((days + 3) / 7);
}

/** One part of a column of dates, as a table of one column. */
export function takeDatePart(features: Features, col: number, part: DatePart): Features {
  const { rows, cols, data, columns } = features;
  const values = new Float64Array(rows);
  for (let row = 0, cell = col; row < rows; row++, cell += cols) {
    // Rows are often in order of time, many to a day.
    const isRepeat = row > 0 && data[cell] === data[cell - cols];
    values[row] = isRepeat ? values[row - 1] : partOfDate(data[cell], part);
  }
  return withValues(features, values, [derivedColumn(columns[col], part)]);
}

/** Whether a table of one column has two different values. */
export function varies({ data }: Features): boolean {
  const first = data.find((value) => !Number.isNaN(value));
  return data.some((value) => value !== first && !Number.isNaN(value));
}

/** A part, as one number or as an indicator for each of its values. */
export const datePart: Encoder<{ readonly part: DatePart; readonly as: Scaling | Categories }> = {
  encode(features, col, { part, as }) {
    const values = takeDatePart(features, col, part);
    return "fill" in as ? scaled.encode(values, 0, as) : categoryIndicators.encode(values, 0, as);
  },
  saved: () =>
    rules.fields({
      part: rules.oneOf(...DATE_PARTS),
      as: rules.either(scaled.saved(), categoryIndicators.saved()),
    }),
};
