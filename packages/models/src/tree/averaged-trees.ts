// What a single tree and a forest do alike once they are grown.
import type { Matrix } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import type { Features } from "../data/features.js";
import type { LearnedClassifier } from "../tasks/classifier.js";
import type { Tree } from "./format/tree.js";
import { treeRule, treesRule } from "./format/tree-rule.js";
import { sumLeaves } from "./predict/sum-leaves.js";
import { treeShap } from "./predict/tree-shap.js";

export interface AveragedTrees {
  readonly trees: readonly Tree[];
  readonly importances: Float64Array;
}

export interface ImportanceDetails {
  /** Each column's share of the gain from all splits. They sum to 1, unless nothing was split. */
  readonly featureImportances: number[];
}

type TreeModel = Pick<LearnedClassifier<unknown, AveragedTrees>, "state" | "classes">;

export function averageLeaves(
  { state: { trees }, classes }: TreeModel,
  features: Features,
): Matrix {
  return sumLeaves(trees, features, classes.length, trees.length);
}

export function explainAverage(
  { state: { trees }, classes }: TreeModel,
  features: Features,
): Contributions {
  return { scale: "probability", ...treeShap(trees, features, classes.length, trees.length) };
}

export function averagedTreesRules({
  columns,
  classes,
}: Pick<LearnedClassifier<unknown, unknown>, "columns" | "classes">): {
  [Name in keyof AveragedTrees]: Rule<AveragedTrees[Name]>;
} {
  return {
    trees: treesRule(treeRule(columns.length, classes.length)),
    importances: rules.floats(columns.length),
  };
}
