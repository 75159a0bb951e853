import { resolveOptions, rules } from "@sepal/linalg/options";
import type { Learner } from "../contract/definition.js";
import type { Classes } from "../tasks/classification.js";
import { defineClassifier } from "../tasks/classifier.js";
import { defineRegressor } from "../tasks/regressor.js";
import {
  type AveragedTrees,
  averagedTreesRules,
  averageLeaves,
  averageValues,
  explainAverage,
  type ImportanceDetails,
} from "./averaged-trees.js";
import { growTrees, type TreeSet } from "./exact/grow-trees.js";
import { depthOf, nodeCount, toShares } from "./format/tree.js";
import { type TreeTextOptions, treeText } from "./format/tree-text.js";
import {
  CLASS_TREE_OPTIONS,
  type ClassTreeOptions,
  growthLimits,
  MAX_FEATURES,
  type MaxFeatures,
  TREE_OPTIONS,
  type TreeOptions,
} from "./tree-options.js";

export interface DecisionTreeRegressorOptions extends TreeOptions {
  /**
   * How many columns are drawn for each split: a count, a fraction, "sqrt", "log2", or null for all.
   * @default null
   */
  readonly maxFeatures?: MaxFeatures;
}

export interface DecisionTreeOptions extends DecisionTreeRegressorOptions, ClassTreeOptions {}

export interface DecisionTreeDetails extends ImportanceDetails {
  /** The number of splits on the longest path. */
  readonly depth: number;
  readonly leafCount: number;
  /** The tree as indented text. */
  readonly toText: (options?: TreeTextOptions) => string;
}

const singleTree: Omit<
  Learner<
    DecisionTreeRegressorOptions,
    AveragedTrees,
    DecisionTreeDetails,
    TreeSet,
    Partial<Classes>
  >,
  "kind"
> = {
  options: { ...TREE_OPTIONS, maxFeatures: [MAX_FEATURES, null] },
  accepts: { gaps: true, weights: true },
  *fit(data, options) {
    const [{ tree, gains }] = yield* growTrees(data, growthLimits(options, data.features), [
      options.seed,
    ]);
    return { trees: [tree], importances: toShares(gains) };
  },
  explain: explainAverage,
  saved: (model) => rules.fields(averagedTreesRules(model)),
  details: {
    featureImportances: ({ state }) => [...state.importances],
    depth: ({ state }) => depthOf(state.trees[0]),
    leafCount: ({ state }) => (nodeCount(state.trees[0]) + 1) / 2,
    toText:
      ({ state, columns, classes }) =>
      (options) => {
        const { maxDepth } = resolveOptions(
          "toText",
          { maxDepth: [rules.integer(1), 10] },
          options,
        );
        return treeText(state.trees[0], columns, classes, maxDepth);
      },
  },
};

/** A classification tree (CART). It learns at each split which way missing values go. */
export const decisionTree = defineClassifier<
  DecisionTreeOptions,
  AveragedTrees,
  DecisionTreeDetails
>({
  ...singleTree,
  kind: "decisionTree",
  options: { ...singleTree.options, ...CLASS_TREE_OPTIONS },
  predictProba: averageLeaves,
});

/** A regression tree (CART), which lowers the squared error. A leaf answers the mean of its rows. */
export const decisionTreeRegressor = defineRegressor<
  DecisionTreeRegressorOptions,
  AveragedTrees,
  DecisionTreeDetails
>({
  ...singleTree,
  kind: "decisionTreeRegressor",
  predict: averageValues,
});
