// Turns trees into the steps that `layout.as.ts` describes.
import {
  entryCount,
  firstEntry,
  isCategorical,
  isLeaf,
  leftChild,
  nodeCount,
  SET_WORDS,
  sendsMissingRight,
  type Tree,
} from "../../format/tree.js";
import { type Input, inputKey, inputsOf, layOutInputs, type Plane } from "./inputs.js";
import { MAX_RANK, STEP_CATEGORIES } from "./sweep.wasm.js";

/** A leaf's number is a byte. */
const MAX_LEAVES = 256;
/** A set takes a step for each part of it, so with more categories than these hold a walk is quicker. */
const MAX_SET_WORDS = 64;
const STEP_WORDS = STEP_CATEGORIES / 32;
const NO_SET = -1;

export interface SweepPlan {
  readonly inputCount: number;
  readonly treeCount: number;
  readonly planeCount: number;
  readonly inputs: Int32Array;
  readonly thresholds: Float64Array;
  readonly trees: Int32Array;
  readonly sets: Int32Array;
  readonly leafValues: Float64Array;
}

/** Where each of a tree's sets ends, by its index: at the next that a split has. */
function setEnds(tree: Tree): Map<number, number> {
  const starts = new Set<number>();
  for (let node = 0; node < nodeCount(tree) && tree.sets.length > 0; node++)
    if (!isLeaf(tree, node) && isCategorical(tree, node)) starts.add(tree.thresholds[node]);
  const sorted = [...starts].sort((a, b) => a - b);
  return new Map(sorted.map((set, at) => [set, SET_WORDS * sorted[at + 1] || tree.sets.length]));
}

/** It is small, and each of its leaves adds one value to the same output. */
function canSweep(tree: Tree): boolean {
  if (nodeCount(tree) >= 2 * MAX_LEAVES) return false;
  for (let node = 0; node < nodeCount(tree); node++)
    if (isLeaf(tree, node) && entryCount(tree, node) > 1) return false;
  return (
    tree.outputs.every((output) => output === tree.outputs[0]) &&
    [...setEnds(tree)].every(([set, end]) => end - set * SET_WORDS <= MAX_SET_WORDS)
  );
}

/** For each node, the number of leaves under it. */
function leafCounts(tree: Tree): Int32Array {
  const counts = new Int32Array(nodeCount(tree));
  for (let node = counts.length - 1; node >= 0; node--) {
    const left = leftChild(tree, node);
    counts[node] = isLeaf(tree, node) ? 1 : counts[left] + counts[left + 1];
  }
  return counts;
}

class Planner {
  /** The `SweptTree`s and `Step`s. A step starts with its plane, which has no number yet. */
  readonly words: (number | Plane)[] = [];
  readonly sets: number[] = [];
  readonly leafValues: number[] = [];
  readonly #inputs: ReadonlyMap<number, Input>;

  constructor(inputs: ReadonlyMap<number, Input>) {
    this.#inputs = inputs;
  }

  add(tree: Tree): void {
    const counts = leafCounts(tree);
    const ends = setEnds(tree);
    const firstLeaves = new Int32Array(counts.length);
    const values = new Float64Array(counts[0]);
    const header = this.words.length;
    this.words.push(0, counts[0], tree.outputs[0]);
    for (let node = 0; node < counts.length; node++) {
      const first = firstLeaves[node];
      if (isLeaf(tree, node)) {
        values[first] = tree.values[firstEntry(tree, node)];
        continue;
      }
      const left = leftChild(tree, node);
      firstLeaves[left] = first;
      firstLeaves[left + 1] = first + counts[left];
      const added = this.#addSplit(tree, node, ends, first, counts[left]);
      this.words[header] = (this.words[header] as number) + added;
    }
    this.leafValues.push(...values);
  }

  /** Gives the number of its steps. A row that passes any of them goes right. */
  #addSplit(
    tree: Tree,
    split: number,
    ends: ReadonlyMap<number, number>,
    firstLeaf: number,
    jump: number,
  ): number {
    const input = this.#inputs.get(inputKey(tree, split)) as Input;
    const threshold = tree.thresholds[split];
    const missingRight = sendsMissingRight(tree, split);
    const hasSet = isCategorical(tree, split);
    let steps = 0;
    if (!hasSet || missingRight) {
      const rank = input.rankOf(hasSet ? undefined : threshold);
      const plane = input.planeOfRank(rank, missingRight);
      this.words.push(plane, firstLeaf, jump, rank - plane.centre, NO_SET);
      steps++;
    }
    if (!hasSet) return steps;
    const set = tree.sets.subarray(threshold * SET_WORDS, ends.get(threshold));
    for (let word = 0; word < set.length; word += STEP_WORDS) {
      const part = set.subarray(word, word + STEP_WORDS);
      if (!part.some(Boolean)) continue;
      this.words.push(input.planeOfCategories(32 * word), firstLeaf, jump, 0, this.sets.length);
      for (let at = 0; at < STEP_WORDS; at++) this.sets.push(part[at] ?? 0);
      steps++;
    }
    return steps;
  }
}

/** Null for trees that must be walked. */
export function planSweep(trees: readonly Tree[]): SweepPlan | null {
  if (!trees.every(canSweep)) return null;
  const byKey = inputsOf(trees);
  const inputs = [...byKey.values()];
  if (inputs.some(({ thresholds }) => thresholds && thresholds.length > MAX_RANK)) return null;
  const planner = new Planner(byKey);
  for (const tree of trees) planner.add(tree);
  const laidOut = layOutInputs(inputs);
  return {
    ...laidOut,
    inputCount: inputs.length,
    treeCount: trees.length,
    trees: new Int32Array(
      planner.words.map((word) => (typeof word === "number" ? word : word.index)),
    ),
    sets: new Int32Array(planner.sets),
    leafValues: new Float64Array(planner.leafValues),
  };
}
