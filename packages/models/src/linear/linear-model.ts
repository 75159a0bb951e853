// What the linear models share once they are fitted.
import { dot, Matrix, type MatrixData, SepalError } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import type { Features } from "../data/features.js";
import { networkValues } from "../dense/predict.js";
import type { RegressionTable } from "./regression-table.js";

export interface LinearState {
  /** For each output, a coefficient for each column and then the intercept. */
  readonly parameters: Float64Array;
  /** The weighted mean of each training column. */
  readonly means: Float64Array;
}

export interface LinearRegressionDetails {
  /** One for each column. */
  readonly coefficients: number[];
  readonly intercept: number;
}

/** Each coefficient times its value's distance from the mean, and each output at the means. */
export function linearContributions(
  { parameters, means }: LinearState,
  { rows, cols, data }: MatrixData,
): { base: number[]; values: Matrix[] } {
  const base: number[] = [];
  const values: Matrix[] = [];
  for (let at = 0; at < parameters.length; at += cols + 1) {
    base.push(
      means.reduce((sum, mean, col) => sum + parameters[at + col] * mean, parameters[at + cols]),
    );
    const cells = new Float64Array(data.length);
    for (let start = 0; start < data.length; start += cols) {
      for (let col = 0; col < cols; col++) {
        cells[start + col] = parameters[at + col] * (data[start + col] - means[col]);
      }
    }
    values.push(new Matrix(rows, cols, cells));
  }
  return { base, values };
}

/** Adds the intercept to the coefficients of a centred table. */
export function linearState(
  { means, centres, targetCentre }: RegressionTable,
  coefficients: Float64Array,
): LinearState {
  const parameters = new Float64Array(coefficients.length + 1);
  parameters.set(coefficients);
  parameters[coefficients.length] = targetCentre - dot(coefficients, centres);
  if (parameters.every(Number.isFinite)) return { parameters, means };
  throw new SepalError(
    "fit-failed",
    "The coefficients overflow. Put standardScaler() before the model in a pipeline.",
  );
}

export function linearStateRules(cols: number): Record<keyof LinearState, Rule<Float64Array>> {
  return { parameters: rules.floats(cols + 1), means: rules.floats(cols) };
}

interface Fitted {
  readonly state: LinearState;
}

/** The part of a definition that every linear regressor has. */
export const LINEAR_REGRESSOR = {
  accepts: { weights: true },
  predict: ({ state }: Fitted, features: Features): Float64Array =>
    networkValues(
      { sizes: [features.cols, 1], activation: "identity", output: "identity" },
      state.parameters,
      features,
    ),
  explain: ({ state }: Fitted, features: Features): Contributions => ({
    scale: "value",
    ...linearContributions(state, features),
  }),
  saved: ({ columns }: { readonly columns: readonly unknown[] }): Rule<LinearState> =>
    rules.fields(linearStateRules(columns.length)),
  details: {
    coefficients: ({ state }: Fitted): number[] => [...state.parameters.subarray(0, -1)],
    intercept: ({ state }: Fitted): number => state.parameters[state.means.length],
  },
};
