import { type MatrixData, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { describeColumn, withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { rangesOf, rescaleTable } from "./cells.js";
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
  rescaleCells = rescale,
): Float64Array {
  const [low, high] = featureRange;
  const scales = max.map((top, col) => scaleOf(top - min[col], top) / (high - low));
  const values = rescaleCells(features, min, scales, low);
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
    const { min, max } = rangesOf(features);
    for (let col = 0; col < features.cols; col++) {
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
    withValues(features, intoRange(features, state, options, rescaleTable)),

  uses: usesEach,
  saved: ({ columns }) =>
    rules.fields({ min: rules.floats(columns.length), max: rules.floats(columns.length) }),

  details: { dataMin: ({ state }) => [...state.min], dataMax: ({ state }) => [...state.max] },
});
