// What a single tree and a forest do alike once they are grown.
import type { Matrix } from "@sepal/linalg";
import { type Rule, rules } from "@sepal/linalg/options";
import type { Contributions } from "../contract/definition.js";
import type { Features } from "../data/features.js";
import type { InputShape } from "../data/schema.js";
import type { Classes } from "../tasks/classification.js";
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

/** Without classes, a model has one output: its number. */
type TreeModel = { readonly state: AveragedTrees } & Partial<Classes>;

export function averageLeaves(
  { state: { trees }, classes }: TreeModel,
  features: Features,
): Matrix {
  return sumLeaves(trees, features, classes?.length ?? 1, trees.length);
}

export function averageValues(model: TreeModel, features: Features): Float64Array {
  return averageLeaves(model, features).data;
}

export function explainAverage(
  { state: { trees }, classes }: TreeModel,
  features: Features,
): Contributions {
  const scale = classes ? "probability" : "value";
  return { scale, ...treeShap(trees, features, classes?.length ?? 1, trees.length) };
}

export function averagedTreesRules({ columns, classes }: InputShape & Partial<Classes>): {
  [Name in keyof AveragedTrees]: Rule<AveragedTrees[Name]>;
} {
  const cols = columns.length;
  return {
    trees: treesRule(classes ? treeRule(cols, classes.length) : treeRule(cols, 1, Number.isFinite)),
    importances: rules.floats(cols),
  };
}
