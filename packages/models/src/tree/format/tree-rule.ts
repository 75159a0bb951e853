import { type Rule, rules } from "@sepal/linalg/options";
import {
  entryCount,
  featureOf,
  firstEntry,
  isCategorical,
  isLeaf,
  leftChild,
  nodeCount,
  SET_WORDS,
  type Tree,
} from "./tree.js";

/** Every node but the root has one parent, which comes before it. So there is no cycle. */
function hasValidNodes(tree: Tree, cols: number): boolean {
  const count = nodeCount(tree);
  const { nodes, thresholds, covers, values, sets } = tree;
  if (count === 0 || nodes.length !== 2 * count || covers.length !== count) return false;
  const parents = new Int32Array(count);
  for (let node = 0; node < count; node++) {
    if (parents[node] !== Math.min(node, 1)) return false;
    const cover = covers[node];
    if (!(cover > 0 && cover <= Number.MAX_VALUE && thresholds[node] <= Number.MAX_VALUE))
      return false;
    if (isLeaf(tree, node)) {
      const first = firstEntry(tree, node);
      if (first < 0 || first + entryCount(tree, node) > values.length) return false;
      continue;
    }
    const left = leftChild(tree, node);
    if (left <= node || left + 1 >= count || featureOf(tree, node) >= cols) return false;
    parents[left]++;
    parents[left + 1]++;
    if (!isCategorical(tree, node)) continue;
    const set = thresholds[node];
    if (!Number.isInteger(set) || set < 0 || (set + 1) * SET_WORDS > sets.length) return false;
  }
  return true;
}

function hasValidEntries(
  { outputs, values }: Tree,
  outputCount: number,
  isValue: (value: number) => boolean,
): boolean {
  if (outputs.length !== values.length) return false;
  for (let entry = 0; entry < values.length; entry++) {
    if (outputs[entry] < 0 || outputs[entry] >= outputCount || !isValue(values[entry]))
      return false;
  }
  return true;
}

function isProbability(value: number): boolean {
  return value >= 0 && value <= 1;
}

/** What a loaded tree must satisfy before a kernel may walk it. */
export function treeRule(
  cols: number,
  outputCount: number,
  isValue: (value: number) => boolean = isProbability,
): Rule<Tree> {
  const integers = rules.rule<Int32Array>("integers", (array) => array instanceof Int32Array);
  const floats = rules.rule<Float64Array>("numbers", (array) => array instanceof Float64Array);
  return rules.refined(
    rules.fields<Tree>({
      nodes: integers,
      thresholds: floats,
      covers: floats,
      outputs: integers,
      values: floats,
      sets: integers,
    }),
    "a tree with no cycle, and no index or number out of range",
    (tree) => hasValidNodes(tree, cols) && hasValidEntries(tree, outputCount, isValue),
  );
}

export function treesRule(tree: Rule<Tree>): Rule<readonly Tree[]> {
  return rules.each(tree, "one or more trees");
}
