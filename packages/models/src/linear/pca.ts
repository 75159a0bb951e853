import { Matrix, SepalError } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import { type FeatureColumn, withValues } from "../data/features.js";
import { defineTransformer } from "../transform/transformer.js";
import { CentredTable } from "./centred-table.js";
import { principalAxes } from "./principal-axes.js";

export interface PCAOptions {
  /**
   * How many components to keep: a count, or a fraction for the fewest that explain more than that
   * share of the variance. `null` keeps as many as there are columns, or rows if those are fewer.
   * @default null
   */
  readonly nComponents?: number | null;
  /**
   * Whether each output is scaled to a variance of 1.
   * @default false
   */
  readonly whiten?: boolean;
}

export interface PCADetails {
  /** A row of length 1 for each component, from the one with the most variance down. */
  readonly components: number[][];
  /** The training rows' variance along each component. */
  readonly explainedVariance: number[];
  /** The same, as a share of their whole variance. */
  readonly explainedVarianceRatio: number[];
  /** The mean of each training column. */
  readonly means: number[];
  readonly nComponents: number;
}

export interface State {
  readonly means: Float64Array;
  /** A row for each variance. */
  readonly components: Float64Array;
  readonly variances: Float64Array;
  readonly totalVariance: number;
}

function countForShare(share: number, squares: Float64Array, total: number): number {
  let count = 1;
  for (let sum = squares[0]; count < squares.length && sum <= share * total && total > 0; count++) {
    sum += squares[count];
  }
  return count;
}

function componentsOf({ components, variances, means }: State): Matrix {
  return new Matrix(variances.length, means.length, components);
}

/** A component without variance keeps its scale, as a constant column does in a scaler. */
export function deviationsOf({ variances }: State): Float64Array {
  return variances.map((variance) => Math.sqrt(variance) || 1);
}

/** Principal component analysis: the rows' positions along the axes on which they vary most. */
export const pca = defineTransformer<PCAOptions, State, PCADetails>({
  kind: "pca",
  options: { nComponents: [rules.orNull(rules.size()), null], whiten: [rules.flag(), false] },

  *fit({ features }, { nComponents }) {
    const { rows, cols } = features;
    const most = Math.min(rows, cols);
    const size = nComponents ?? most;
    if (rows < 2) throw new SepalError("invalid-input", "pca needs at least 2 rows, but got 1.");
    if (size > most) {
      throw new SepalError(
        "invalid-option",
        `pca: nComponents is ${size}, but ${rows} rows of ${cols} columns have at most ${most}.`,
      );
    }
    const { means, axes, squares, total } = yield* principalAxes(features, (all, sum) =>
      size < 1 ? countForShare(size, all, sum) : size,
    );
    return {
      means,
      components: axes.data,
      variances: squares.map((sum) => sum / (rows - 1)),
      totalVariance: total / (rows - 1),
    };
  },

  transform({ state, options }, features) {
    const { cols, data } = new CentredTable(features, state.means).project(componentsOf(state));
    if (options.whiten) {
      const deviations = deviationsOf(state);
      for (let start = 0; start < data.length; start += cols) {
        for (let col = 0; col < cols; col++) data[start + col] /= deviations[col];
      }
    }
    const columns: FeatureColumn[] = [];
    for (let col = 0; col < cols; col++) columns.push({ name: `pca${col}`, kind: "number" });
    return withValues(features, data, columns);
  },

  saved: ({ columns }) =>
    rules.refined(
      rules.fields<State>({
        means: rules.floats(columns.length),
        components: rules.floats(),
        variances: rules.floats(undefined, (value) => Number.isFinite(value) && value >= 0),
        totalVariance: rules.nonNegative(),
      }),
      "one or more components, each with a variance and a value for each column",
      ({ components, variances }) =>
        variances.length > 0 && components.length === variances.length * columns.length,
    ),

  details: {
    components: ({ state }) => componentsOf(state).toArray(),
    explainedVariance: ({ state }) => [...state.variances],
    explainedVarianceRatio: ({ state }) =>
      Array.from(state.variances, (variance) => variance / (state.totalVariance || 1)),
    means: ({ state }) => [...state.means],
    nComponents: ({ state }) => state.variances.length,
  },
});
