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
  const { nodes, thresholds, covers, outputs, values, sets } = tree;
  if (count === 0 || nodes.length !== 2 * count || covers.length !== count) return false;
  if (outputs.length !== values.length) return false;
  const parents = new Int32Array(count);
  for (let node = 0; node < count; node++) {
    if (parents[node] !== Math.min(node, 1)) return false;
    if (isLeaf(tree, node)) {
      const first = firstEntry(tree, node);
      if (first < 0 || first + entryCount(tree, node) > values.length) return false;
      continue;
    }
    const left = leftChild(tree, node);
    if (left <= node || left + 1 >= count || featureOf(tree, node) >= cols) return false;
    parents[left]++;
    parents[left + 1]++;
    const set = thresholds[node];
    const hasSet = Number.isInteger(set) && set >= 0 && (set + 1) * SET_WORDS <= sets.length;
    if (isCategorical(tree, node) && !hasSet) return false;
  }
  return true;
}

/** What a loaded tree must satisfy before a kernel may walk it. */
export function treeRule(
  cols: number,
  classCount: number,
  isValue: (value: number) => boolean = (value) => value >= 0 && value <= 1,
): Rule<Tree> {
  const integers = rules.rule<Int32Array>("integers", (array) => array instanceof Int32Array);
  return rules.refined(
    rules.fields<Tree>({
      nodes: integers,
      thresholds: rules.floats(undefined, (threshold) => threshold <= Number.MAX_VALUE),
      covers: rules.floats(undefined, (cover) => cover > 0 && cover <= Number.MAX_VALUE),
      outputs: rules.indices(classCount),
      values: rules.floats(undefined, isValue),
      sets: integers,
    }),
    "a tree with no cycle and no index out of range",
    (tree) => hasValidNodes(tree, cols),
  );
}

export function treesRule(tree: Rule<Tree>): Rule<readonly Tree[]> {
  return rules.each(tree, "one or more trees");
}
