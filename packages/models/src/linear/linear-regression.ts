import { type OptionRules, rules } from "@sepal/linalg/options";
import type { Routine } from "../runtime/job.js";
import { defineRegressor, type RegressionSet } from "../tasks/regressor.js";
import { leastSquares } from "./least-squares.js";
import {
  LINEAR_REGRESSOR,
  type LinearRegressionDetails,
  type LinearState,
  linearState,
} from "./linear-model.js";
import { nonNegativeLeastSquares } from "./non-negative.js";
import { type RegressionTable, regressionTable } from "./regression-table.js";

export interface LinearRegressionOptions {
  /**
   * Whether there is an intercept. It is never penalised.
   * @default true
   */
  readonly fitIntercept?: boolean;
  /**
   * Whether coefficients are kept from going below 0.
   * @default false
   */
  readonly positive?: boolean;
}

export interface RidgeOptions extends LinearRegressionOptions {
  /**
   * The strength of the L2 penalty, beside the sum of the squared errors.
   * @default 1
   */
  readonly alpha?: number;
}

export const LINEAR_OPTIONS: OptionRules<LinearRegressionOptions> = {
  fitIntercept: [rules.flag(), true],
  positive: [rules.flag(), false],
};

export function solveExactly(
  table: RegressionTable,
  penalty: number,
  positive: boolean,
): Routine<Float64Array> {
  return (positive ? nonNegativeLeastSquares : leastSquares)(table, penalty);
}

function* fitRidge(
  data: RegressionSet,
  { alpha, fitIntercept, positive }: Required<RidgeOptions>,
): Routine<LinearState> {
  const table = yield* regressionTable(data, fitIntercept);
  return linearState(table, yield* solveExactly(table, alpha / table.weightUnit, positive));
}

/** Ordinary least squares. Where several sets of coefficients fit equally well, the smallest. */
export const linearRegression = defineRegressor<
  LinearRegressionOptions,
  LinearState,
  LinearRegressionDetails
>({
  ...LINEAR_REGRESSOR,
  kind: "linearRegression",
  options: LINEAR_OPTIONS,
  fit: (data, options) => fitRidge(data, { ...options, alpha: 0 }),
});

/** Least squares with an L2 penalty, solved exactly. */
export const ridge = defineRegressor<RidgeOptions, LinearState, LinearRegressionDetails>({
  ...LINEAR_REGRESSOR,
  kind: "ridge",
  options: { alpha: [rules.nonNegative(), 1], ...LINEAR_OPTIONS },
  fit: fitRidge,
});
