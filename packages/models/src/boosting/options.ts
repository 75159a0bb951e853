import type { OptionRules } from "@sepal/linalg/options";
import { rules } from "@sepal/linalg/options";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classWeightRule } from "../tasks/class-weight.js";
import { MAX_ESTIMATORS, MAX_FEATURES, type MaxFeatures } from "../tree/tree-options.js";
import { MAX_BINS } from "./boost.wasm.js";

/** 1 where the prediction may only rise with a column, -1 where it may only fall, and 0 for neither. */
export type Direction = -1 | 0 | 1;

/** What both boosting models take. */
export interface BoostingOptions {
  /**
   * Scales each tree's values.
   * @default 0.1
   */
  readonly learningRate?: number;
  /**
   * The most rounds. A round adds one tree or, for three or more classes, one for each.
   * @default 100
   */
  readonly maxIter?: number;
  /**
   * The most leaves in a tree, or null for no limit.
   * @default 31
   */
  readonly maxLeafNodes?: number | null;
  /**
   * The most splits from the root to a leaf, or null for no limit.
   * @default null
   */
  readonly maxDepth?: number | null;
  /**
   * The fewest rows in a leaf. Below 1, a fraction of the rows.
   * @default 20
   */
  readonly minSamplesLeaf?: number;
  /**
   * The L2 penalty on leaf values.
   * @default 0
   */
  readonly l2Regularization?: number;
  /**
   * The most that one tree may change a logit or a Poisson rate's logarithm, or null for no limit.
   * @default 1
   */
  readonly maxStep?: number | null;
  /**
   * How many of its tree's columns a split draws: a count, a fraction, "sqrt", "log2", or null for all.
   * @default null
   */
  readonly maxFeatures?: MaxFeatures;
  /**
   * How many columns a tree draws. Unlike `maxFeatures`, it saves all the time spent on the others.
   * @default null
   */
  readonly maxFeaturesPerTree?: MaxFeatures;
  /**
   * Whether a split tries one random threshold for each column, in place of all.
   * @default false
   */
  readonly extraTrees?: boolean;
  /**
   * The chance that a row takes part in a round.
   * @default 1
   */
  readonly subsample?: number;
  /**
   * The most bins for a column's values or categories. Missing values have a bin besides.
   * @default 255
   */
  readonly maxBins?: number;
  /**
   * Columns of numbers, by name or index, that are codes for categories. Text always is.
   * @default []
   */
  readonly categoricalFeatures?: readonly (string | number)[];
  /**
   * Which way the prediction must go as a column rises: by name, as in `{ debt: -1 }`, or for each.
   * @default null
   */
  readonly monotonicCst?: Readonly<Record<string, Direction>> | readonly Direction[] | null;
  /**
   * Whether to hold rows out and keep the round where their loss is least. "auto" does above 10,000 rows.
   * @default "auto"
   */
  readonly earlyStopping?: boolean | "auto";
  /**
   * How many rows early stopping holds out. Below 1, a fraction of the rows.
   * @default 0.1
   */
  readonly validationFraction?: number;
  /**
   * Early stopping waits this many rounds for an improvement.
   * @default 10
   */
  readonly nIterNoChange?: number;
  /**
   * The least fall in loss that counts as an improvement. For a regressor, a share of the target's spread.
   * @default 1e-7
   */
  readonly tol?: number;
  /**
   * Decides which rows are held out, and which rows and columns are drawn.
   * @default 0
   */
  readonly seed?: number;
}

export interface GradientBoostingOptions extends BoostingOptions, ClassWeightOption {}

export interface GradientBoostingRegressorOptions extends BoostingOptions {
  /**
   * What it predicts: the mean, the median, a `quantile`, or the mean of counts on a logarithmic scale.
   * @default "squaredError"
   */
  readonly loss?: "squaredError" | "absoluteError" | "quantile" | "poisson";
  /**
   * For the loss "quantile", the share of the targets that should lie below the prediction.
   * @default null
   */
  readonly quantile?: number | null;
}

const DIRECTION = rules.oneOf<Direction>(-1, 0, 1);
/** Far above any use, and low enough that no logit overflows. */
const MAX_RATE = 1e6;

const BOOSTING_OPTIONS: OptionRules<BoostingOptions> = {
  learningRate: [
    rules.rule(
      `a number above 0, up to ${MAX_RATE}`,
      (rate) => Number.isFinite(rate) && rate > 0 && rate <= MAX_RATE,
    ),
    0.1,
  ],
  maxIter: [rules.integer(1, MAX_ESTIMATORS), 100],
  maxLeafNodes: [rules.orNull(rules.integer(2)), 31],
  maxDepth: [rules.orNull(rules.integer(1)), null],
  minSamplesLeaf: [rules.size(), 20],
  l2Regularization: [rules.nonNegative(), 0],
  maxStep: [rules.orNull(rules.positive()), 1],
  maxFeatures: [MAX_FEATURES, null],
  maxFeaturesPerTree: [MAX_FEATURES, null],
  extraTrees: [rules.flag(), false],
  subsample: [
    rules.rule(
      "a number above 0, up to 1",
      (share) => Number.isFinite(share) && share > 0 && share <= 1,
    ),
    1,
  ],
  maxBins: [rules.integer(2, MAX_BINS), MAX_BINS],
  categoricalFeatures: [
    rules.listOf(
      rules.either(
        rules.rule<string>("a name", (name) => typeof name === "string"),
        rules.integer(0),
      ),
    ),
    [],
  ],
  monotonicCst: [rules.orNull(rules.either(rules.mapOf(DIRECTION), rules.listOf(DIRECTION))), null],
  earlyStopping: [rules.either(rules.flag(), rules.oneOf("auto")), "auto"],
  validationFraction: [rules.size(), 0.1],
  nIterNoChange: [rules.integer(1), 10],
  tol: [rules.nonNegative(), 1e-7],
  seed: [rules.seed(), 0],
};

export const CLASSIFIER_OPTIONS: OptionRules<GradientBoostingOptions> = {
  ...BOOSTING_OPTIONS,
  classWeight: [classWeightRule(), null],
};

export const REGRESSOR_OPTIONS: OptionRules<GradientBoostingRegressorOptions> = {
  loss: [rules.oneOf("squaredError", "absoluteError", "quantile", "poisson"), "squaredError"],
  quantile: [
    rules.orNull(
      rules.rule(
        "a number above 0 and below 1",
        (share) => Number.isFinite(share) && share > 0 && share < 1,
      ),
    ),
    null,
  ],
  ...BOOSTING_OPTIONS,
};
