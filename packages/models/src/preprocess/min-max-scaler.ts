import { type MatrixData, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { describeColumn, withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { rescale, scaleOf } from "./rescale.js";
import { usesEach } from "./uses.js";

export interface MinMaxScalerOptions {
  /**
   * What each column's smallest and largest training values become.
   * @default [0, 1]
   */
  readonly featureRange?: readonly [low: number, high: number];
  /**
   * Whether to hold later values within that range too.
   * @default false
   */
  readonly clip?: boolean;
}

export interface MinMaxScalerDetails {
  /** Each column's smallest training value, or 0 if it had none. */
  readonly dataMin: number[];
  /** Each column's largest training value, or 0 if it had none. */
  readonly dataMax: number[];
}

interface State {
  readonly min: Float64Array;
  readonly max: Float64Array;
}

export function intoRange(
  features: MatrixData,
  { min, max }: State,
  { featureRange, clip }: Required<MinMaxScalerOptions>,
): Float64Array {
  const [low, high] = featureRange;
  const scales = max.map((top, col) => scaleOf(top - min[col], top) / (high - low));
  const values = rescale(features, min, scales, low);
  for (let cell = 0; clip && cell < values.length; cell++) {
    values[cell] = Math.min(high, Math.max(low, values[cell]));
  }
  return values;
}

/** Maps each column's training range onto [0, 1], or another range. Missing values stay missing. */
export const minMaxScaler = defineTransformer<MinMaxScalerOptions, State, MinMaxScalerDetails>({
  kind: "minMaxScaler",
  options: {
    featureRange: [
      rules.rule(
        "two finite numbers, the lower first",
        (range) =>
          Array.isArray(range) &&
          range.length === 2 &&
          range.every(Number.isFinite) &&
          range[0] < range[1],
      ),
      [0, 1],
    ],
    clip: [rules.flag(), false],
  },
  accepts: { gaps: true },

  fit({ features }) {
    const { cols, data } = features;
    const min = new Float64Array(cols).fill(Number.POSITIVE_INFINITY);
    const max = new Float64Array(cols).fill(Number.NEGATIVE_INFINITY);
    for (let cell = 0; cell < data.length; ) {
      for (let col = 0; col < cols; col++, cell++) {
        if (data[cell] < min[col]) min[col] = data[cell];
        if (data[cell] > max[col]) max[col] = data[cell];
      }
    }
    for (let col = 0; col < cols; col++) {
      if (min[col] > max[col]) min[col] = max[col] = 0;
      if (Number.isFinite(max[col] - min[col])) continue;
      throw new SepalError(
        "invalid-input",
        `The values in ${describeColumn(features, col)} are too far apart to subtract. Shrink them, as signedLog() does.`,
      );
    }
    return { min, max };
  },

  transform: ({ state, options }, features) =>
    withValues(features, intoRange(features, state, options)),

  uses: usesEach,
  saved: ({ columns }) =>
    rules.fields({ min: rules.floats(columns.length), max: rules.floats(columns.length) }),

  details: { dataMin: ({ state }) => [...state.min], dataMax: ({ state }) => [...state.max] },
});
