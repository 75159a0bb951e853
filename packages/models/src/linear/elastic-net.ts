import { rules } from "@sepal/linalg/options";
import type { Routine } from "../runtime/job.js";
import { checkSquares } from "../statistics/check-squares.js";
import { scalingAdvice } from "../statistics/scaling-advice.js";
import { defineRegressor } from "../tasks/regressor.js";
import { type Descent, type DescentSettings, descendCoordinates } from "./coordinate-descent.js";
import {
  LINEAR_REGRESSOR,
  type LinearRegressionDetails,
  type LinearState,
  linearState,
  linearStateRules,
} from "./linear-model.js";
import { LINEAR_OPTIONS, type LinearRegressionOptions, solveExactly } from "./linear-regression.js";
import { type RegressionTable, regressionTable } from "./regression-table.js";
import { residualsOf } from "./residuals.js";
import { kernel } from "./table.wasm.js";

export interface ElasticNetOptions extends LinearRegressionOptions {
  /**
   * The strength of the penalty, beside half the mean squared error.
   * @default 1
   */
  readonly alpha?: number;
  /**
   * The share of the penalty that is L1, which sets coefficients to 0. At 1 this is the lasso.
   * @default 0.5
   */
  readonly l1Ratio?: number;
  /**
   * The fit has converged when its loss is within this share of the target's variance of the least.
   * @default 1e-4
   */
  readonly tol?: number;
  /**
   * The most sweeps over the columns.
   * @default 1000
   */
  readonly maxIter?: number;
  /**
   * Whether each sweep takes the columns in their order, or in a new random one.
   * @default "cyclic"
   */
  readonly selection?: "cyclic" | "random";
  /**
   * Decides those random orders.
   * @default 0
   */
  readonly seed?: number;
}

export interface ElasticNetDetails extends LinearRegressionDetails {
  /** How many sweeps were run. */
  readonly nIter: number;
  readonly converged: boolean;
}

interface State extends LinearState {
  readonly nIter: number;
  readonly converged: boolean;
}

function* solve(table: RegressionTable, settings: DescentSettings): Routine<Descent> {
  // Without an L1 penalty the duality gap never closes, but there is an exact answer.
  if (settings.l1 === 0) {
    const coefficients = yield* solveExactly(table, settings.l2, settings.positive);
    return { coefficients, nIter: 0, converged: true };
  }
  const workspace = kernel.acquire();
  try {
    const residuals = yield* residualsOf(table, workspace);
    checkSquares(table.features, residuals.squares);
    return yield* descendCoordinates(residuals, settings);
  } finally {
    workspace.release();
  }
}

/** Least squares with L1 and L2 penalties. With `l1Ratio: 1` it is the lasso. */
export const elasticNet = defineRegressor<ElasticNetOptions, State, ElasticNetDetails>({
  ...LINEAR_REGRESSOR,
  kind: "elasticNet",
  options: {
    alpha: [rules.nonNegative(), 1],
    l1Ratio: [rules.between(0, 1), 0.5],
    ...LINEAR_OPTIONS,
    tol: [rules.nonNegative(), 1e-4],
    maxIter: [rules.integer(1), 1000],
    selection: [rules.oneOf("cyclic", "random"), "cyclic"],
    seed: [rules.seed(), 0],
  },

  *fit(data, options, warn) {
    const { alpha, l1Ratio, fitIntercept, maxIter } = options;
    const table = yield* regressionTable(data, fitIntercept);
    const strength = alpha * table.totalWeight;
    const settings = { ...options, l1: strength * l1Ratio, l2: strength * (1 - l1Ratio) };
    const { coefficients, nIter, converged } = yield* solve(table, settings);
    if (!converged) {
      warn(
        `elasticNet did not converge within maxIter (${maxIter}). Raise it or alpha.${scalingAdvice(data.features)}`,
      );
    } else if (nIter === 0 && settings.l1 > 0 && table.targetSquares > 0) {
      warn(
        `elasticNet set every coefficient to 0, so it always predicts the same. Lower alpha from ${alpha}: it is in the unit of the target.`,
      );
    }
    return { ...linearState(table, coefficients), nIter, converged };
  },

  saved: ({ columns }) =>
    rules.fields({
      ...linearStateRules(columns.length),
      nIter: rules.integer(0),
      converged: rules.flag(),
    }),

  details: {
    ...LINEAR_REGRESSOR.details,
    nIter: ({ state }) => state.nIter,
    converged: ({ state }) => state.converged,
  },
});
