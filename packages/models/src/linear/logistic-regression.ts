import { checkLimit, Matrix, type MatrixData } from "@sepal/linalg";
import { rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import { type FittedLayer, toLayers } from "../dense/layers.js";
import { type Architecture, Network, parameterCount, softmaxOutput } from "../dense/network.js";
import { kernel } from "../dense/network.wasm.js";
import { packTable } from "../dense/packed-table.js";
import { networkProbabilities } from "../dense/predict.js";
import { minimise } from "../optimise/lbfgs.js";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classTotals, classWeightRule } from "../tasks/class-weight.js";
import { requireTwoClasses } from "../tasks/classification.js";
import type { LearnedClassifier } from "../tasks/classifier.js";
import { defineClassifier } from "../tasks/classifier.js";
import { type LinearState, linearContributions } from "./linear-model.js";
import { LogisticObjective } from "./logistic-objective.js";

export interface LogisticRegressionOptions extends ClassWeightOption {
  /**
   * The inverse of the L2 penalty's strength. `Infinity` is no penalty.
   * @default 1
   */
  readonly C?: number;
  /**
   * Whether there is an intercept. It is never penalised.
   * @default true
   */
  readonly fitIntercept?: boolean;
  /**
   * The size of gradient, on standardised columns, at which the fit has converged.
   * @default 1e-4
   */
  readonly tol?: number;
  /**
   * The most iterations.
   * @default 100
   */
  readonly maxIter?: number;
}

export interface LogisticRegressionDetails {
  /** A row for each class. With two classes there is one row, for the second. */
  readonly coefficients: number[][];
  /** One for each row of `coefficients`. */
  readonly intercepts: number[];
  readonly nIter: number;
  readonly converged: boolean;
}

interface State extends LinearState {
  readonly nIter: number;
  readonly converged: boolean;
}

/** A block this small is still in the cache when the gradient reads it for the second time. */
const BLOCK_CELLS = 2 ** 15;
/** Where a class of no weight starts: its intercept's optimum is minus infinity. */
const LEAST_SHARE = 1e-9;

/** Logistic regression is a network without hidden layers. */
export function architectureOf(cols: number, classes: number): Architecture {
  const { units, output } = softmaxOutput(classes);
  return { sizes: [cols, units], activation: "identity", output };
}

/** The best model that ignores the columns, and the probability that each of its outputs gives. */
function interceptsOnly(
  totals: Float64Array,
  cols: number,
): { start: Float64Array; shares: Float64Array } {
  const total = totals.reduce((sum, weight) => sum + weight);
  const shares = totals.map((weight) =>
    Math.min(Math.max(weight / total, LEAST_SHARE), 1 - LEAST_SHARE),
  );
  const first = totals.length === 2 ? 1 : 0;
  const level = first
    ? Math.log(shares[0])
    : shares.reduce((sum, share) => sum + Math.log(share), 0) / shares.length;
  const start = new Float64Array((shares.length - first) * (cols + 1));
  for (let code = first; code < shares.length; code++) {
    start[(code - first) * (cols + 1) + cols] = Math.log(shares[code]) - level;
  }
  return { start, shares: shares.slice(first) };
}

function layerOf({ state, columns, classes }: LearnedClassifier<unknown, State>): FittedLayer {
  return toLayers(architectureOf(columns.length, classes.length).sizes, state.parameters)[0];
}

export function logitContributions(state: LinearState, features: MatrixData): Contributions {
  const { base, values } = linearContributions(state, features);
  if (values.length > 1) return { scale: "logit", base, values };
  // Of two classes, the first has no parameters and keeps a logit of 0.
  const none = new Matrix(features.rows, features.cols);
  return { scale: "logit", base: [0, ...base], values: [none, ...values] };
}

/** Logistic regression with an L2 penalty: binary for two classes, and multinomial for more. */
export const logisticRegression = defineClassifier<
  LogisticRegressionOptions,
  State,
  LogisticRegressionDetails
>({
  kind: "logisticRegression",
  options: {
    C: [rules.either(rules.positive(), rules.oneOf(Number.POSITIVE_INFINITY)), 1],
    fitIntercept: [rules.flag(), true],
    tol: [rules.nonNegative(), 1e-4],
    maxIter: [rules.integer(1), 100],
    classWeight: [classWeightRule(), null],
  },
  accepts: { weights: true },

  *fit(data, { C, fitIntercept, tol, maxIter }, warn) {
    requireTwoClasses(data, "logisticRegression");
    const { rows, cols } = data.features;
    const architecture = architectureOf(cols, data.classes.length);
    checkLimit("cells", parameterCount(architecture.sizes), "The table of coefficients");
    const workspace = kernel.acquire();
    try {
      const network = new Network(workspace, architecture, Math.min(rows, BLOCK_CELLS / cols));
      const table = yield* packTable(network, data, fitIntercept);
      const totals = classTotals(data);
      const { start, shares } = interceptsOnly(fitIntercept ? totals : totals.fill(1), cols);
      const objective = new LogisticObjective(network, table, shares, 1 / C, tol);
      const { point: parameters, losses, status } = yield* minimise(objective, start, maxIter);
      const { means } = table;
      // The intercepts so far are those of centred columns.
      for (let at = 0; fitIntercept && at < parameters.length; at += cols + 1) {
        for (let col = 0; col < cols; col++) {
          parameters[at + cols] -= parameters[at + col] * means[col];
        }
      }
      if (status !== "converged") {
        warn(
          status === "unfinished"
            ? `logisticRegression did not converge within maxIter (${maxIter}). Raise it, or lower C.`
            : `logisticRegression did not converge: rounding keeps it from reaching tol (${tol}). Raise tol, or lower C.`,
        );
      }
      return { parameters, means, nIter: losses.length - 1, converged: status === "converged" };
    } finally {
      workspace.release();
    }
  },

  predictProba: ({ state, classes }, features, answersOnly) =>
    networkProbabilities(
      architectureOf(features.cols, classes.length),
      state.parameters,
      classes.length,
      features,
      answersOnly,
    ),

  explain: ({ state }, features) => logitContributions(state, features),

  saved: ({ columns, classes }) =>
    rules.fields({
      parameters: rules.floats(
        parameterCount(architectureOf(columns.length, classes.length).sizes),
      ),
      means: rules.floats(columns.length),
      nIter: rules.integer(0),
      converged: rules.flag(),
    }),

  details: {
    coefficients: (model) => layerOf(model).weights,
    intercepts: (model) => layerOf(model).biases,
    nIter: ({ state }) => state.nIter,
    converged: ({ state }) => state.converged,
  },
});
