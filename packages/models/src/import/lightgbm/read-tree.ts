import { buildTree } from "../build-tree.js";
import { damaged, isIndex, type SourceTree, unsupported } from "../source-model.js";
import { lightgbmThreshold } from "../thresholds.js";
import type { Section } from "./section.js";

// A split's decision type has two flags, and above them what it takes for a missing value.
const CATEGORICAL = 1;
const DEFAULT_LEFT = 2;
const MISSING_SHIFT = 2;
const MISSING_NONE = 0;
const MISSING_ZERO = 1;
const DECISION_TYPES = 12;

/** Gives the codes in one of a tree's bit sets. Each is given once, which bounds the work. */
function setReader(tree: Section): (index: number) => number[] {
  const count = tree.count("num_cat", 0);
  const bounds = count > 0 ? tree.numbers("cat_boundaries", count + 1) : [];
  const words = count > 0 ? tree.numbers("cat_threshold", bounds[count]) : [];
  const rise = bounds.every(
    (bound, at) => Number.isInteger(bound) && bound >= (bounds[at - 1] ?? 0),
  );
  const taken = new Set<number>();
  return (index) => {
    if (!rise || !isIndex(index, count) || taken.has(index))
      throw damaged("a split has no set of categories of its own");
    taken.add(index);
    const codes: number[] = [];
    words.slice(bounds[index], bounds[index + 1]).forEach((word, at) => {
      for (let bit = 0; word !== 0 && bit < 32; bit++)
        if ((word >>> bit) & 1) codes.push(32 * at + bit);
    });
    return codes;
  };
}

/** A tree, with the leaves' values times `scale`. */
export function readTree(
  tree: Section,
  columnCount: number,
  output: number,
  scale: number,
): SourceTree {
  if ((tree.get("is_linear") ?? "0") !== "0")
    throw unsupported("LightGBM's linear trees", "Train the model without linear_tree.");
  const leafCount = tree.count("num_leaves", 1);
  const values = tree.numbers("leaf_value", leafCount);
  if (leafCount === 1) return buildTree(1, output, () => ({ value: scale * values[0], cover: 1 }));

  const splitCount = leafCount - 1;
  const covers = tree.numbers("leaf_count", leafCount);
  const [features, gains, thresholds, types, lefts, rights] = [
    "split_feature",
    "split_gain",
    "threshold",
    "decision_type",
    "left_child",
    "right_child",
  ].map((key) => tree.numbers(key, splitCount));
  const codesOf = setReader(tree);
  // Splits are numbered from 0 up, and leaves from -1 down. Here the leaves follow the splits.
  const idOf = (child: number): number => {
    if (child >= splitCount) throw damaged("a split has a child that does not exist");
    return child < 0 ? splitCount - 1 - child : child;
  };
  const source = buildTree(splitCount + leafCount, output, (id) => {
    const leaf = id - splitCount;
    if (leaf >= 0) return { value: scale * values[leaf], cover: covers[leaf] };
    const feature = features[id];
    const gain = gains[id];
    const type = types[id];
    const left = idOf(lefts[id]);
    const right = idOf(rights[id]);
    if (!isIndex(feature, columnCount) || !isIndex(type, DECISION_TYPES))
      throw damaged("a split has a column or type that does not exist");
    if (type & CATEGORICAL) {
      // LightGBM sends its set left, and all else right, missing values included.
      const test = codesOf(thresholds[id]);
      return { feature, gain, test, missingRight: false, left: right, right: left };
    }
    const test = lightgbmThreshold(thresholds[id]);
    const missing = type >> MISSING_SHIFT;
    // A split that has no rule for a missing value takes it for 0.
    const missingRight = missing === MISSING_NONE ? test < 0 : !(type & DEFAULT_LEFT);
    const zeroIsMissing = missing === MISSING_ZERO;
    return { feature, gain, test, missingRight, zeroIsMissing, left, right };
  });
  if (source.tree.values.length < leafCount) throw damaged("a tree does not reach all its leaves");
  return source;
}
