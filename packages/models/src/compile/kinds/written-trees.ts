// Trees in the form that `runtime/trees.ts` reads.
import type { Contributions } from "../../contract/definition.js";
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
import { runtime } from "../calls.js";
import { allowedError, toWithin } from "../numbers.js";
import { type JoinedTrees, SET_DIGIT_BITS } from "../runtime/trees.js";

interface Split {
  readonly test: number;
  readonly cut: number;
  place: number;
}

/** A tree's nodes, level by level. */
function levelOrder(tree: Tree): number[] {
  const order = [0];
  for (const node of order) {
    if (!isLeaf(tree, node)) order.push(leftChild(tree, node), leftChild(tree, node) + 1);
  }
  return order;
}

/** The digits of a split's set. Bins count from 1, and bin 0 is left for what has none. */
function setDigits(tree: Tree, split: number, binCount: number): number[] {
  const digits = new Array<number>(Math.floor((binCount + 1) / SET_DIGIT_BITS) + 1).fill(0);
  digits[0] = Number(sendsMissingRight(tree, split));
  for (let bin = 1; bin <= binCount; bin++) {
    const bit = (tree.sets[tree.thresholds[split] * SET_WORDS + (bin >> 5)] >> bin) & 1;
    digits[Math.floor((bin + 1) / SET_DIGIT_BITS)] |= bit << ((bin + 1) % SET_DIGIT_BITS);
  }
  return digits;
}

/**
 * The call that gives the trees back. Splits recur from tree to tree, so each is written once, and
 * in order, which compresses well. Leaves may be rounded by `error`.
 */
export function written(
  trees: readonly Tree[],
  binCounts: readonly number[] = [],
  error = 0,
): JoinedTrees {
  const [shape, outputs, values, sets]: number[][] = [[], [], [], [0]];
  const met: Split[] = [];
  const known = new Map<number, Map<number, Split>>();
  for (const tree of trees) {
    for (const node of levelOrder(tree)) {
      shape.push(isLeaf(tree, node) ? entryCount(tree, node) : 0);
      if (isLeaf(tree, node)) {
        const first = firstEntry(tree, node);
        for (let entry = first; entry < first + entryCount(tree, node); entry++) {
          outputs.push(tree.outputs[entry]);
          values.push(tree.values[entry]);
        }
        continue;
      }
      let test = tree.nodes[2 * node];
      let cut = tree.thresholds[node];
      if (isCategorical(tree, node)) {
        const digits = setDigits(tree, node, binCounts[featureOf(tree, node)] ?? 0);
        for (const digit of digits) sets.push(digit);
        // The set says where a missing value goes.
        test &= ~1;
        cut = digits.length;
      }
      const byCut = known.get(test) ?? new Map<number, Split>();
      const split = byCut.get(cut) ?? { test, cut, place: 0 };
      known.set(test, byCut.set(cut, split));
      met.push(split);
    }
  }
  const splits = [...known.values()].flatMap((byCut) =>
    [...byCut.values()].sort((a, b) => a.cut - b.cut),
  );
  for (const [place, split] of splits.entries()) split.place = place;
  return runtime.readTrees({
    shape: Int32Array.from(shape),
    places: Int32Array.from(met, ({ place }) => place),
    tests: Int32Array.from(splits, ({ test }) => test),
    cuts: Float64Array.from(splits, ({ cut }) => cut),
    outputs: Int32Array.from(outputs),
    values: error ? toWithin(Float64Array.from(values), error) : Float64Array.from(values),
    sets: Int32Array.from(sets),
  });
}

/** The call that gives each node's cover back. `joined` is from `written`. */
export function writtenCovers(trees: readonly Tree[], joined: JoinedTrees): Float64Array {
  const [ofLeaves, ofSplits]: number[][] = [[], []];
  for (const tree of trees) {
    const { covers } = tree;
    for (const node of levelOrder(tree)) {
      const left = leftChild(tree, node);
      if (isLeaf(tree, node)) ofLeaves.push(covers[node]);
      else ofSplits.push(covers[node] - (covers[left] + covers[left + 1]));
    }
  }
  return runtime.readCovers(joined, Float64Array.from(ofLeaves), Float64Array.from(ofSplits));
}

/** How far each leaf may be rounded. */
export function leafError(trees: readonly Tree[], scale: Contributions["scale"]): number {
  // An error in a logarithm grows with the value.
  if (scale === "log") return 0;
  const terms: number[] = [];
  let largest = 0;
  for (const { outputs, values } of trees) {
    for (const output of new Set(outputs)) terms[output] = (terms[output] ?? 0) + 1;
    for (const value of values) largest = Math.max(largest, Math.abs(value));
  }
  return allowedError(scale, largest) / terms.reduce((a, b) => Math.max(a, b), 1);
}
