import { SepalError } from "@sepal/linalg";
import type { OptionRules } from "@sepal/linalg/options";
import { type Rule, rules } from "@sepal/linalg/options";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classWeightRule } from "../tasks/class-weight.js";

/** The parameters of one layer of a network. */
export interface LayerWeights {
  /** A row for each unit, with a weight for each of its inputs. */
  readonly weights: readonly (readonly number[])[];
  /** One for each unit. Zeros if left out. */
  readonly biases?: readonly number[];
}

/** What the networks for classes and for numbers share. */
export interface NetworkOptions {
  /**
   * The number of units in each hidden layer.
   * @default [100]
   */
  readonly hiddenLayerSizes?: readonly number[];
  /**
   * The function of hidden units. "sigmoid" is another name for "logistic".
   * @default "relu"
   */
  readonly activation?: "relu" | "tanh" | "logistic" | "sigmoid" | "identity";
  /**
   * "lbfgs" takes all rows at once and needs no learning rate, which suits small tables.
   * @default "adam"
   */
  readonly solver?: "adam" | "sgd" | "lbfgs";
  /**
   * The strength of the L2 penalty on weights.
   * @default 1e-4
   */
  readonly alpha?: number;
  /**
   * The rows in each step: a count, a fraction, "auto" for 200, or "full" for all.
   * @default "auto"
   */
  readonly batchSize?: number | "auto" | "full";
  /**
   * How the rate of "sgd" changes: not at all, falling with the rows seen, or to a fifth whenever
   * progress stops.
   * @default "constant"
   */
  readonly learningRate?: "constant" | "invscaling" | "adaptive";
  /**
   * The learning rate at the start.
   * @default 0.001
   */
  readonly learningRateInit?: number;
  /**
   * The exponent of "invscaling".
   * @default 0.5
   */
  readonly powerT?: number;
  /**
   * The most epochs, or iterations of "lbfgs".
   * @default 200
   */
  readonly maxIter?: number;
  /**
   * Whether each epoch takes the rows in a new order.
   * @default true
   */
  readonly shuffle?: boolean;
  /**
   * The least change in loss or validation score that counts as progress. For "lbfgs", the size of
   * gradient at which it stops.
   * @default 1e-4
   */
  readonly tol?: number;
  /**
   * Training stops after more than this many epochs without progress. `null` runs every epoch.
   * @default 10
   */
  readonly nIterNoChange?: number | null;
  /**
   * The momentum of "sgd".
   * @default 0.9
   */
  readonly momentum?: number;
  /**
   * Whether that momentum is Nesterov's.
   * @default true
   */
  readonly nesterovsMomentum?: boolean;
  /**
   * How much of the gradient's running mean Adam keeps at each step.
   * @default 0.9
   */
  readonly beta1?: number;
  /**
   * How much of the squared gradient's running mean Adam keeps at each step.
   * @default 0.999
   */
  readonly beta2?: number;
  /**
   * What Adam adds to its divisor.
   * @default 1e-8
   */
  readonly epsilon?: number;
  /**
   * Judges progress by accuracy or R² on held-out rows, and keeps the best epoch's weights.
   * @default false
   */
  readonly earlyStopping?: boolean;
  /**
   * The rows that `earlyStopping` holds out: a fraction or a count.
   * @default 0.1
   */
  readonly validationFraction?: number;
  /**
   * How start weights are drawn: uniformly within Glorot's bound, or from N(0, 1) with biases of 0.
   * @default "glorot"
   */
  readonly weightInit?: "glorot" | "normal";
  /**
   * Start weights for each layer, such as another model's `layers`.
   * @default null
   */
  readonly initialWeights?: readonly LayerWeights[] | null;
  /**
   * Decides the start weights, the order of rows and those held out.
   * @default 0
   */
  readonly seed?: number;
}

export interface MLPOptions extends NetworkOptions, ClassWeightOption {
  /**
   * A softmax over the classes, or a sigmoid for each class with a binary cross-entropy of its own.
   * @default "softmax"
   */
  readonly output?: "softmax" | "sigmoid";
  /**
   * The share of each target that is spread evenly: over the classes for a softmax, and over yes
   * and no for a sigmoid, where 0.02 gives targets of 0.99 and 0.01.
   * @default 0
   */
  readonly targetSmoothing?: number;
}

export interface MLPRegressorOptions extends NetworkOptions {
  /**
   * "poisson" suits counts: it takes targets of 0 or more, and its predictions are above 0.
   * @default "squaredError"
   */
  readonly loss?: "squaredError" | "poisson";
}

function decayRule(): Rule<number> {
  return rules.rule("a number from 0 to below 1", (n) => Number.isFinite(n) && n >= 0 && n < 1);
}

function layerRule(): Rule<LayerWeights> {
  const isNumbers = (values: unknown): boolean =>
    Array.isArray(values) && Array.from(values).every(Number.isFinite);
  return rules.rule(
    "{ weights, biases } with a row of finite weights for each unit",
    (layer) =>
      Array.isArray(layer?.weights) &&
      Array.from(layer.weights).every(isNumbers) &&
      isNumbers(layer.biases ?? []) &&
      Object.keys(layer).every((name) => name === "weights" || name === "biases"),
  );
}

const NETWORK_OPTIONS: OptionRules<NetworkOptions> = {
  hiddenLayerSizes: [rules.listOf(rules.integer(1)), [100]],
  activation: [rules.oneOf("relu", "tanh", "logistic", "sigmoid", "identity"), "relu"],
  solver: [rules.oneOf("adam", "sgd", "lbfgs"), "adam"],
  alpha: [rules.nonNegative(), 1e-4],
  batchSize: [rules.either(rules.size(), rules.oneOf("auto", "full")), "auto"],
  learningRate: [rules.oneOf("constant", "invscaling", "adaptive"), "constant"],
  learningRateInit: [rules.positive(), 0.001],
  powerT: [rules.nonNegative(), 0.5],
  maxIter: [rules.integer(1), 200],
  shuffle: [rules.flag(), true],
  tol: [rules.nonNegative(), 1e-4],
  nIterNoChange: [rules.orNull(rules.integer(1)), 10],
  momentum: [rules.between(0, 1), 0.9],
  nesterovsMomentum: [rules.flag(), true],
  beta1: [decayRule(), 0.9],
  beta2: [decayRule(), 0.999],
  epsilon: [rules.positive(), 1e-8],
  earlyStopping: [rules.flag(), false],
  validationFraction: [rules.size(2), 0.1],
  weightInit: [rules.oneOf("glorot", "normal"), "glorot"],
  initialWeights: [rules.orNull(rules.listOf(layerRule(), 1)), null],
  seed: [rules.seed(), 0],
};

export const MLP_OPTIONS: OptionRules<MLPOptions> = {
  ...NETWORK_OPTIONS,
  output: [rules.oneOf("softmax", "sigmoid"), "softmax"],
  targetSmoothing: [decayRule(), 0],
  classWeight: [classWeightRule(), null],
};

export const MLP_REGRESSOR_OPTIONS: OptionRules<MLPRegressorOptions> = {
  ...NETWORK_OPTIONS,
  loss: [rules.oneOf("squaredError", "poisson"), "squaredError"],
};

export function checkNetworkOptions(
  kind: string,
  { hiddenLayerSizes, initialWeights, solver, earlyStopping }: Required<NetworkOptions>,
): void {
  if (initialWeights && initialWeights.length !== hiddenLayerSizes.length + 1) {
    throw new SepalError(
      "invalid-option",
      `${kind}: initialWeights must have ${hiddenLayerSizes.length + 1} layers, one for each of hiddenLayerSizes and one for the output, not ${initialWeights.length}.`,
      { option: "initialWeights" },
    );
  }
  if (earlyStopping && solver === "lbfgs") {
    throw new SepalError("invalid-option", `${kind}: earlyStopping needs solver 'adam' or 'sgd'.`, {
      option: "earlyStopping",
      value: true,
    });
  }
}
