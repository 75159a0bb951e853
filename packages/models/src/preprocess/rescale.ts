import type { MatrixData } from "@sepal/linalg";
import type { Moments } from "../statistics/moments.js";

/** A spread below this share of the values' size is rounding error, as between 0.1 + 0.2 and 0.3. */
const ROUNDING = 4 * Number.EPSILON;

/** What to divide a column by: its spread, or 1 if it is constant. */
export function scaleOf(spread: number, centre: number): number {
  return spread > ROUNDING * Math.abs(centre) ? spread : 1;
}

/** The standard deviation of a column, or 1 if it is constant. */
export function deviationOf({ means, variances }: Moments, col: number): number {
  return scaleOf(Math.sqrt(variances[col]), means[col]);
}

/**
 * `(x - centre) / scale + offset`, with its column's fill for a missing x. Subtracting first keeps the
 * digits of large, close values.
 */
export function rescale(
  { cols, data }: MatrixData,
  centres: Float64Array,
  scales: Float64Array,
  offset = 0,
  fills?: Float64Array,
  values: Float64Array = new Float64Array(data.length),
): Float64Array {
  for (let cell = 0; cell < data.length; ) {
    for (let col = 0; col < cols; col++, cell++) {
      const value = fills && Number.isNaN(data[cell]) ? fills[col] : data[cell];
      values[cell] = (value - centres[col]) / scales[col] + offset;
    }
  }
  return values;
}
