import { rules } from "@sepal/linalg/options";
import { withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { rangesOf } from "./cells.js";
import { usesEach } from "./uses.js";

export interface ClipToRangeOptions {
  /**
   * How far a value may lie beyond the training range, as a multiple of that range.
   * @default 0
   */
  readonly margin?: number;
}

export interface Bounds {
  readonly lows: Float64Array;
  readonly highs: Float64Array;
}

export function withinBounds(data: ArrayLike<number>, { lows, highs }: Bounds): Float64Array {
  const values = new Float64Array(data.length);
  for (let cell = 0; cell < data.length; ) {
    for (let col = 0; col < lows.length; col++, cell++)
      values[cell] = Math.min(Math.max(data[cell], lows[col]), highs[col]);
  }
  return values;
}

/** Keeps each column near its training range, so that no wild value sends a linear model far off. */
export const clipToRange = defineTransformer<ClipToRangeOptions, Bounds>({
  kind: "clipToRange",
  options: { margin: [rules.nonNegative(), 0] },
  accepts: { gaps: true },

  fit({ features }, { margin }) {
    const { min, max } = rangesOf(features);
    // A column with no value has no range to keep to.
    const reach = (col: number): number =>
      min[col] > max[col] ? Number.NaN : margin * max[col] - margin * min[col];
    const finite = (bound: number, otherwise: number): number =>
      Number.isFinite(bound) ? bound : otherwise;
    return {
      lows: min.map((least, col) => finite(least - reach(col), -Number.MAX_VALUE)),
      highs: max.map((most, col) => finite(most + reach(col), Number.MAX_VALUE)),
    };
  },

  transform: ({ state }, features) => withValues(features, withinBounds(features.data, state)),
  uses: usesEach,
  saved: ({ columns: { length } }) =>
    rules.fields<Bounds>({ lows: rules.floats(length), highs: rules.floats(length) }),
});
