import { resolveOptions, rules } from "@sepal/linalg/options";
import { defineClassifier } from "../tasks/classifier.js";
import {
  type AveragedTrees,
  averagedTreesRules,
  averageLeaves,
  explainAverage,
  type ImportanceDetails,
} from "./averaged-trees.js";
import { growTrees } from "./exact/grow-trees.js";
import { depthOf, nodeCount, toShares } from "./format/tree.js";
import { type TreeTextOptions, treeText } from "./format/tree-text.js";
import {
  growthLimits,
  MAX_FEATURES,
  type MaxFeatures,
  TREE_OPTIONS,
  type TreeOptions,
} from "./tree-options.js";

export interface DecisionTreeOptions extends TreeOptions {
  /**
   * How many columns are drawn for each split: a count, a fraction, "sqrt", "log2", or null for all.
   * @default null
   */
  readonly maxFeatures?: MaxFeatures;
}

export interface DecisionTreeDetails extends ImportanceDetails {
  /** The number of splits on the longest path. */
  readonly depth: number;
  readonly leafCount: number;
  /** The tree as indented text. */
  readonly toText: (options?: TreeTextOptions) => string;
}

/** A classification tree (CART). It takes gaps, and learns at each split which way they go. */
export const decisionTree = defineClassifier<
  DecisionTreeOptions,
  AveragedTrees,
  DecisionTreeDetails
>({
  kind: "decisionTree",
  options: { ...TREE_OPTIONS, maxFeatures: [MAX_FEATURES, null] },
  accepts: { gaps: true, weights: true },
  *fit(data, options) {
    const [{ tree, gains }] = yield* growTrees(data, growthLimits(options, data.features), [
      options.seed,
    ]);
    return { trees: [tree], importances: toShares(gains) };
  },
  predictProba: averageLeaves,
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
});
