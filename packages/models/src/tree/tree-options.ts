import { countOf, type OptionRules, type Rule, rules } from "@sepal/linalg/options";
import { type ClassWeightOption, classWeightRule } from "../tasks/class-weight.js";

/** A count, a fraction of the columns, a function of their number, or null for all. */
export type MaxFeatures = number | "sqrt" | "log2" | null;

/** What a single tree and a forest's trees have in common. */
export interface TreeOptions {
  /**
   * The most splits from the root to a leaf, or null for no limit.
   * @default null
   */
  readonly maxDepth?: number | null;
  /**
   * The fewest rows that a node needs to be split. Below 1, a fraction of the rows.
   * @default 2
   */
  readonly minSamplesSplit?: number;
  /**
   * The fewest rows in a leaf. Below 1, a fraction of the rows.
   * @default 1
   */
  readonly minSamplesLeaf?: number;
  /**
   * Decides the random draws, and with them the ties between equally good features.
   * @default 0
   */
  readonly seed?: number;
}

export const TREE_OPTIONS: OptionRules<TreeOptions> = {
  maxDepth: [rules.orNull(rules.integer(1)), null],
  minSamplesSplit: [rules.size(2), 2],
  minSamplesLeaf: [rules.size(), 1],
  seed: [rules.seed(), 0],
};

/** What trees of classes add. */
export interface ClassTreeOptions extends ClassWeightOption {
  /**
   * How a node's impurity is measured.
   * @default "gini"
   */
  readonly criterion?: "gini" | "entropy";
}

export const CLASS_TREE_OPTIONS: OptionRules<ClassTreeOptions> = {
  criterion: [rules.oneOf("gini", "entropy"), "gini"],
  classWeight: [classWeightRule(), null],
};

export const MAX_FEATURES: Rule<MaxFeatures> = rules.either(
  rules.size(),
  rules.oneOf("sqrt", "log2", null),
);

/** The options as counts, none larger than the table can use. */
export interface GrowthLimits {
  readonly entropy: boolean;
  readonly maxDepth: number;
  readonly minSamplesSplit: number;
  readonly minSamplesLeaf: number;
  readonly maxFeatures: number;
}

export function featureCount(maxFeatures: MaxFeatures, cols: number): number {
  if (maxFeatures === null) return cols;
  if (typeof maxFeatures === "number")
    return Math.min(cols, countOf(maxFeatures, cols, Math.floor));
  return Math.max(1, Math.floor(maxFeatures === "sqrt" ? Math.sqrt(cols) : Math.log2(cols)));
}

export function growthLimits(
  options: Required<TreeOptions> & ClassTreeOptions & { readonly maxFeatures: MaxFeatures },
  { rows, cols }: { readonly rows: number; readonly cols: number },
): GrowthLimits {
  return {
    entropy: options.criterion === "entropy",
    maxDepth: Math.min(rows, options.maxDepth ?? rows),
    minSamplesSplit: Math.min(rows + 1, countOf(options.minSamplesSplit, rows, Math.ceil)),
    minSamplesLeaf: Math.min(rows, countOf(options.minSamplesLeaf, rows, Math.ceil)),
    maxFeatures: featureCount(options.maxFeatures, cols),
  };
}

/** The most trees or rounds in an ensemble. */
export const MAX_ESTIMATORS = 100_000;
