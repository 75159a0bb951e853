export { SET_WORDS } from "./category-set.as.js";
export { thresholdBetween } from "./threshold.as.js";

/**
 * A tree in flat arrays, as all tree models store it. Node 0 is the root, and a split's children
 * come after it, the right one just after the left.
 */
export interface Tree {
  /**
   * Two integers for each node. A split has `feature << 2 | categorical << 1 | missingRight` and its
   * left child. A leaf has its count of entries, negated, and its first entry.
   */
  readonly nodes: Int32Array;
  /** A value above its split's threshold goes right. A categorical split has its set's index here. */
  readonly thresholds: Float64Array;
  /** The training weight that reached each node. */
  readonly covers: Float64Array;
  /** An entry adds its value to one output: a class's probability, or its logit. */
  readonly outputs: Int32Array;
  readonly values: Float64Array;
  /**
   * Sets of `SET_WORDS` words, with a bit for each category that goes right. A split on more
   * categories than that holds runs on into the sets after its own.
   */
  readonly sets: Int32Array;
}

export function nodeCount({ thresholds }: Tree): number {
  return thresholds.length;
}

export function totalNodeCount(trees: readonly Tree[]): number {
  return trees.reduce((total, tree) => total + nodeCount(tree), 0);
}

export function isLeaf({ nodes }: Tree, node: number): boolean {
  return nodes[2 * node] < 0;
}

export function featureOf({ nodes }: Tree, split: number): number {
  return nodes[2 * split] >> 2;
}

export function isCategorical({ nodes }: Tree, split: number): boolean {
  return (nodes[2 * split] & 2) !== 0;
}

export function sendsMissingRight({ nodes }: Tree, split: number): boolean {
  return (nodes[2 * split] & 1) !== 0;
}

export function leftChild({ nodes }: Tree, split: number): number {
  return nodes[2 * split + 1];
}

export function firstEntry({ nodes }: Tree, leaf: number): number {
  return nodes[2 * leaf + 1];
}

export function entryCount({ nodes }: Tree, leaf: number): number {
  return -nodes[2 * leaf];
}

/** The number of splits on the longest path. */
export function depthOf(tree: Tree): number {
  const depths = new Int32Array(nodeCount(tree));
  for (let node = 0; node < depths.length; node++) {
    if (isLeaf(tree, node)) continue;
    depths[leftChild(tree, node)] = depths[node] + 1;
    depths[leftChild(tree, node) + 1] = depths[node] + 1;
  }
  return depths.reduce((deepest, depth) => Math.max(deepest, depth));
}

/** Scales gains in place to sum to 1. All zeros stay so. */
export function toShares(gains: Float64Array): Float64Array {
  let total = 0;
  for (let col = 0; col < gains.length; col++) total += gains[col];
  for (let col = 0; col < gains.length && total > 0; col++) gains[col] /= total;
  return gains;
}
