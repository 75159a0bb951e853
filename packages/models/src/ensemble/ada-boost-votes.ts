// How AdaBoost's two algorithms turn a member's probabilities into a vote (Zhu and others, 2009).
import { Matrix } from "@sepal/linalg";
import { decisionsOf } from "../contract/inference.js";
import type { Model } from "../tasks/classification-model.js";
import { entryCount, firstEntry, isLeaf, nodeCount, type Tree } from "../tree/format/tree.js";

export type Algorithm = "SAMME" | "SAMME.R";

/** A probability of 0 would give a member an infinite weight. */
export function safeLog(probability: number): number {
  return Math.log(Math.max(probability, Number.EPSILON));
}

/** What each member's vote is multiplied by, so that the votes add up to logits. */
export function voteScales(
  algorithm: Algorithm,
  voteWeights: Float64Array,
  classCount: number,
): Float64Array {
  const total = voteWeights.reduce((sum, weight) => sum + weight, 0);
  const scale = algorithm === "SAMME" && classCount > 1 ? classCount / (classCount - 1) ** 2 : 1;
  return voteWeights.map((weight) => (scale * weight) / total);
}

/** Adds a member's votes to the logits: for its chosen classes, or its log-probabilities. */
export function addVotes(
  logits: Matrix,
  algorithm: Algorithm,
  member: Model,
  probabilities: Matrix,
  scale: number,
): void {
  const { rows, cols, data } = logits;
  if (algorithm === "SAMME.R") {
    for (let cell = 0; cell < data.length; cell++)
      data[cell] += scale * safeLog(probabilities.data[cell]);
  } else {
    const chosen = decisionsOf(member, probabilities);
    for (let row = 0; row < rows; row++) data[row * cols + chosen[row]] += scale;
  }
}

/** Each leaf's probabilities, in the order of the nodes. */
export function leafProbabilities(tree: Tree, classCount: number): Matrix {
  const probabilities = new Matrix((nodeCount(tree) + 1) / 2, classCount);
  for (let node = 0, start = 0; node < nodeCount(tree); node++) {
    if (!isLeaf(tree, node)) continue;
    const first = firstEntry(tree, node);
    for (let entry = first; entry < first + entryCount(tree, node); entry++) {
      probabilities.data[start + tree.outputs[entry]] = tree.values[entry];
    }
    start += classCount;
  }
  return probabilities;
}

/** The same splits, with a row of `values` in each leaf. */
export function withLeafValues(tree: Tree, { cols, data }: Matrix): Tree {
  const nodes = tree.nodes.slice();
  for (let node = 0, start = 0; node < nodeCount(tree); node++) {
    if (!isLeaf(tree, node)) continue;
    nodes.set([-cols, start], 2 * node);
    start += cols;
  }
  return {
    ...tree,
    nodes,
    outputs: new Int32Array(data.length).map((_, entry) => entry % cols),
    values: data,
  };
}
