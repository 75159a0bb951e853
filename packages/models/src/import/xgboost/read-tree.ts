import { buildTree } from "../build-tree.js";
import { isIndex, type SourceTree, unsupported } from "../source-model.js";
import { xgboostThreshold } from "../thresholds.js";
import type { Field } from "./field.js";

const NO_CHILD = -1;
const NUMERICAL = 0;
const CATEGORICAL = 1;
/** Float32 tells whole numbers apart up to here, so XGBoost has no larger code. */
const CODE_LIMIT = 2 ** 24;

/** For each categorical split, the codes that go right. */
function setsOf(tree: Field): Map<number, number[]> {
  const ids = tree.at("categories_nodes").numbers();
  const starts = tree.at("categories_segments").numbers(ids.length);
  const sizes = tree.at("categories_sizes").numbers(ids.length);
  const codes = tree.at("categories").numbers();
  if (!codes.every((code) => isIndex(code, CODE_LIMIT))) tree.at("categories").refuse("codes");
  // Each starts where the last ended, so together they are no larger than the file.
  let end = 0;
  return new Map(
    ids.map((id, at) => {
      if (starts[at] !== end || !isIndex(sizes[at], codes.length - end + 1))
        tree.at("categories_segments").refuse("a division of the categories");
      end += sizes[at];
      return [id, codes.slice(starts[at], end)];
    }),
  );
}

/** A tree, with the leaves' values times `scale`. Pruned nodes are still in the file. */
export function readTree(
  tree: Field,
  columnCount: number,
  output: number,
  scale: number,
): SourceTree {
  const parameters = tree.at("tree_param");
  if (parameters.at("size_leaf_vector").count() > 1) {
    throw unsupported(
      "XGBoost's trees with several values in a leaf",
      'Train the model with multi_strategy="one_output_per_tree".',
    );
  }
  const count = parameters.at("num_nodes").count(1);
  const [lefts, rights, features, types, defaultLefts, conditions, gains, covers] = [
    "left_children",
    "right_children",
    "split_indices",
    "split_type",
    "default_left",
    "split_conditions",
    "loss_changes",
    "sum_hessian",
  ].map((key) => tree.at(key).numberList(count));
  const sets = setsOf(tree);
  return buildTree(count, output, (id) => {
    // JSON has the shortest decimals that give a float32 back, and UBJSON has the float32.
    const condition = Math.fround(conditions[id]);
    if (lefts[id] === NO_CHILD) return { value: scale * condition, cover: Math.fround(covers[id]) };
    const set = types[id] === CATEGORICAL ? sets.get(id) : undefined;
    const test = types[id] === NUMERICAL ? xgboostThreshold(condition) : set;
    if (test === undefined || !isIndex(features[id], columnCount))
      return tree.refuse("a tree whose columns and types of split all exist");
    return {
      feature: features[id],
      test,
      missingRight: !defaultLefts[id],
      gain: Math.fround(gains[id]),
      left: lefts[id],
      right: rights[id],
    };
  });
}
