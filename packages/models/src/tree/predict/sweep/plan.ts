// Turns trees into the steps that `layout.as.ts` describes.
import {
  depthsOf,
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
import { BLOCK_ROWS, MAX_RANK, STEP_CATEGORIES } from "./sweep.wasm.js";

/** A leaf's number is a byte. */
const MAX_LEAVES = 256;
/** A set takes a step for each part of it, so with more categories than these hold a walk is quicker. */
const MAX_SET_WORDS = 64;
/** The levels that are swept where the rest are descended. */
const TOP_LEVELS = 5;
/** Descending a level takes as long as this many steps. */
const STEPS_A_LEVEL = 24;
/** Every row descends as far as the deepest leaf, so a deeper or larger tree is quicker walked. */
const MAX_LEVELS = 32;
const MAX_NODES = 8192;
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

/** How many levels of a tree to descend and not sweep. Undefined if it must be walked. */
function levelsToDescend(tree: Tree): number | undefined {
  const count = nodeCount(tree);
  if (count > MAX_NODES || !tree.outputs.every((output) => output === tree.outputs[0]))
    return undefined;
  const depths = depthsOf(tree);
  let levels = 0;
  let hasLowSet = false;
  for (let node = 0; node < count; node++) {
    if (isLeaf(tree, node) && entryCount(tree, node) > 1) return undefined;
    levels = Math.max(levels, depths[node] - TOP_LEVELS);
    hasLowSet ||= depths[node] >= TOP_LEVELS && !isLeaf(tree, node) && isCategorical(tree, node);
  }
  for (const [set, end] of setEnds(tree))
    if (end - set * SET_WORDS > MAX_SET_WORDS) return undefined;
  const canDescend = !hasLowSet && levels <= MAX_LEVELS;
  if (count >= 2 * MAX_LEAVES) return canDescend ? levels : undefined;
  return canDescend && count / 2 > 2 ** TOP_LEVELS + STEPS_A_LEVEL * levels ? levels : 0;
}

/** For each node, the number of the top's leaves under it. */
function leafCounts(tree: Tree, isSwept: (node: number) => boolean): Int32Array {
  const counts = new Int32Array(nodeCount(tree));
  for (let node = counts.length - 1; node >= 0; node--) {
    const left = leftChild(tree, node);
    counts[node] = isSwept(node) ? counts[left] + counts[left + 1] : 1;
  }
  return counts;
}

class Planner {
  /** The `SweptTree`s, `Step`s and `Node`s. The last two start with a plane, which has no number yet. */
  readonly words: (number | Plane)[] = [];
  readonly sets: number[] = [];
  readonly leafValues: number[] = [];
  readonly #inputs: ReadonlyMap<number, Input>;

  constructor(inputs: ReadonlyMap<number, Input>) {
    this.#inputs = inputs;
  }

  add(tree: Tree, levelCount: number): void {
    const depths = levelCount > 0 ? depthsOf(tree) : undefined;
    const isSwept = (node: number): boolean =>
      !isLeaf(tree, node) && !(depths && depths[node] >= TOP_LEVELS);
    const counts = leafCounts(tree, isSwept);
    const ends = setEnds(tree);
    const below = new Array<number>(counts[0]).fill(0);
    const header = this.words.length;
    this.words.push(0, levelCount, 0, 0, tree.outputs[0]);
    let stepCount = 0;
    // Each node of the top with its first leaf, parents first.
    const top = [0, 0];
    for (let at = 0; at < top.length; at += 2) {
      const node = top[at];
      const first = top[at + 1];
      if (isSwept(node)) {
        const left = leftChild(tree, node);
        top.push(left, first, left + 1, first + counts[left]);
        stepCount += this.#addSplit(tree, node, ends, first, counts[left]);
      } else below[first] = node;
    }
    for (let index = 0; index < below.length; index++) {
      const node = below[index];
      this.leafValues.push(isLeaf(tree, node) ? tree.values[firstEntry(tree, node)] : 0);
      if (levelCount > 0) this.#addNode(tree, below, index);
    }
    this.words[header] = stepCount;
    this.words[header + 2] = levelCount > 0 ? below.length : 0;
    this.words[header + 3] = below.length;
  }

  /** Adds one of the nodes `below` the top, and puts its children at their end. */
  #addNode(tree: Tree, below: number[], index: number): void {
    const node = below[index];
    if (isLeaf(tree, node)) {
      // No byte carries it anywhere else.
      this.words.push(0, 256 * index + 128);
      return;
    }
    const input = this.#inputs.get(inputKey(tree, node)) as Input;
    const rank = input.rankOf(tree.thresholds[node]);
    const plane = input.planeOfRank(rank, sendsMissingRight(tree, node));
    this.words.push(plane, 256 * below.length + 255 - (rank - plane.centre));
    below.push(leftChild(tree, node), leftChild(tree, node) + 1);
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
  const levels = trees.map(levelsToDescend);
  if (levels.includes(undefined)) return null;
  const byKey = inputsOf(trees);
  const inputs = [...byKey.values()];
  if (inputs.some(({ thresholds }) => thresholds && thresholds.length > MAX_RANK)) return null;
  const planner = new Planner(byKey);
  for (const [index, tree] of trees.entries()) planner.add(tree, levels[index] as number);
  const laidOut = layOutInputs(inputs);
  return {
    ...laidOut,
    inputCount: inputs.length,
    treeCount: trees.length,
    trees: new Int32Array(
      planner.words.map((word) => (typeof word === "number" ? word : word.index * BLOCK_ROWS)),
    ),
    sets: new Int32Array(planner.sets),
    leafValues: new Float64Array(planner.leafValues),
  };
}
