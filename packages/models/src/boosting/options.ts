import type { OptionRules } from "@sepal/linalg/options";
import { rules } from "@sepal/linalg/options";
import type { ClassWeightOption } from "../tasks/class-weight.js";
import { classWeightRule } from "../tasks/class-weight.js";
import { MAX_ESTIMATORS, MAX_FEATURES, type MaxFeatures } from "../tree/tree-options.js";

export interface GradientBoostingOptions extends ClassWeightOption {
  /**
   * Scales each tree's values.
   * @default 0.1
   */
  readonly learningRate?: number;
  /**
   * The most rounds. A round adds one tree for two classes, and one for each class for more.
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
   * How many columns are drawn for each split: a count, a fraction, "sqrt", "log2", or null for all.
   * @default null
   */
  readonly maxFeatures?: MaxFeatures;
  /**
   * The chance that a row takes part in a round.
   * @default 1
   */
  readonly subsample?: number;
  /**
   * The most bins for a column's values, and so the most categories. Gaps have a bin besides.
   * @default 255
   */
  readonly maxBins?: number;
  /**
   * Columns of numbers, by name or index, that are codes for categories. Text always is.
   * @default []
   */
  readonly categoricalFeatures?: readonly (string | number)[];
  /**
   * Whether to hold rows out and stop when their loss stops falling. "auto" does above 10,000 rows.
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
   * The least fall in loss that counts as an improvement.
   * @default 1e-7
   */
  readonly tol?: number;
  /**
   * Decides which rows are held out, and which rows and columns are drawn.
   * @default 0
   */
  readonly seed?: number;
}

export const MAX_BINS = 255;
/** Far above any use, and low enough that no logit overflows. */
const MAX_RATE = 1e6;

export const BOOSTING_OPTIONS: OptionRules<GradientBoostingOptions> = {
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
  maxFeatures: [MAX_FEATURES, null],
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
  earlyStopping: [rules.either(rules.flag(), rules.oneOf("auto")), "auto"],
  validationFraction: [rules.size(), 0.1],
  nIterNoChange: [rules.integer(1), 10],
  tol: [rules.nonNegative(), 1e-7],
  seed: [rules.seed(), 0],
  classWeight: [classWeightRule(), null],
};
