// Trees as data, and plain versions of `tree/predict`'s kernel.
import {
  entryCount,
  featureOf,
  firstEntry,
  isCategorical,
  isLeaf,
  leftChild,
  SET_WORDS,
  sendsMissingRight,
  type Tree,
} from "../../tree/format/tree.js";
import type { Stage } from "./stage.js";

/** Many trees, one after another, in the arrays of one. */
export interface JoinedTrees extends Tree {
  readonly roots: readonly number[];
}

/** Trees as a module holds them. Each one's nodes go level by level, so children need no index. */
export interface WrittenTrees extends Pick<Tree, "outputs" | "values" | "sets"> {
  /** For a leaf, its count of entries. For a split, 0. */
  readonly shape: Int32Array;
  /** For each split, its place in `tests` and `cuts`. */
  readonly places: Int32Array;
  /** The distinct splits: the first integer of such a node, and its threshold. */
  readonly tests: Int32Array;
  readonly cuts: Float64Array;
}

export function readTrees(written: WrittenTrees): Omit<JoinedTrees, "covers"> {
  const { shape, places, tests, cuts } = written;
  const nodes = new Int32Array(2 * shape.length);
  const thresholds = new Float64Array(shape.length);
  const roots: number[] = [];
  for (let node = 0, free = 0, entry = 0, split = 0; node < shape.length; node++) {
    if (node === free) roots.push(free++);
    if (shape[node] > 0) {
      nodes[2 * node] = -shape[node];
      nodes[2 * node + 1] = entry;
      entry += shape[node];
    } else {
      nodes[2 * node] = tests[places[split]];
      nodes[2 * node + 1] = free;
      thresholds[node] = cuts[places[split++]];
      free += 2;
    }
  }
  return { ...written, nodes, thresholds, roots };
}

/** The child of a split that a row goes to. */
export function childFor(tree: Tree, split: number, row: Float64Array): number {
  const value = row[featureOf(tree, split)];
  const threshold = tree.thresholds[split];
  let right = Number(value > threshold);
  if (Number.isNaN(value)) right = Number(sendsMissingRight(tree, split));
  else if (isCategorical(tree, split))
    right = (tree.sets[threshold * SET_WORDS + (value >> 5)] >> value) & 1;
  return leftChild(tree, split) + right;
}

/** The sum of the leaves that a row reaches, over `divisor`, plus each output's offset. */
export function leafSums(
  joined: Omit<JoinedTrees, "covers">,
  offsets: readonly number[],
  divisor: number,
): Stage {
  const trees = joined as JoinedTrees;
  const { roots, outputs, values } = trees;
  return (cells) => {
    const row = new Float64Array(cells);
    const sums = offsets.map(() => 0);
    for (let node of roots) {
      while (!isLeaf(trees, node)) node = childFor(trees, node, row);
      const first = firstEntry(trees, node);
      for (let entry = first; entry < first + entryCount(trees, node); entry++)
        sums[outputs[entry]] += values[entry];
    }
    return sums.map((sum, output) => sum / divisor + offsets[output]);
  };
}
