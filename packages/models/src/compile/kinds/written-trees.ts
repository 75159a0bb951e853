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
  type Tree,
} from "../../tree/format/tree.js";
import { runtime } from "../calls.js";
import { allowedError } from "../numbers.js";
import { SET_DIGIT_BITS } from "../runtime/trees.js";

interface Split {
  readonly test: number;
  readonly cut: number;
  place: number;
}

/** A tree's nodes, level by level. */
export function levelOrder(tree: Tree): number[] {
  const order = [0];
  for (const node of order) {
    if (!isLeaf(tree, node)) order.push(leftChild(tree, node), leftChild(tree, node) + 1);
  }
  return order;
}

/** The digits of a split's set. Bins count from 1, and bit 0 is left for what has none. */
function setDigits(tree: Tree, split: number, binCount: number): number[] {
  const digits = new Array<number>(Math.floor(binCount / SET_DIGIT_BITS) + 1).fill(0);
  for (let bin = 1; bin <= binCount; bin++) {
    const bit = (tree.sets[tree.thresholds[split] * SET_WORDS + (bin >> 5)] >> bin) & 1;
    digits[Math.floor(bin / SET_DIGIT_BITS)] |= bit << (bin % SET_DIGIT_BITS);
  }
  return digits;
}

/**
 * The call that gives the trees back. Splits recur from tree to tree, so each is written once, and
 * in order, which compresses well. With a `step`, leaves are rounded to whole numbers of it.
 */
export function written(
  trees: readonly Tree[],
  binCounts: readonly number[] = [],
  step?: number,
): ReturnType<typeof runtime.readTrees> {
  const [shape, outputs, values, sets]: number[][] = [[], [], [], [0]];
  const met: Split[] = [];
  const known = new Map<number, Map<number, Split>>();
  for (const tree of trees) {
    for (const node of levelOrder(tree)) {
      const test = tree.nodes[2 * node];
      shape.push(isLeaf(tree, node) ? entryCount(tree, node) : 0);
      if (isLeaf(tree, node)) {
        const first = firstEntry(tree, node);
        for (let entry = first; entry < first + entryCount(tree, node); entry++) {
          outputs.push(tree.outputs[entry]);
          values.push(tree.values[entry]);
        }
        continue;
      }
      let cut = tree.thresholds[node];
      if (isCategorical(tree, node)) {
        const digits = setDigits(tree, node, binCounts[featureOf(tree, node)] ?? 0);
        for (const digit of digits) sets.push(digit);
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
    values: step
      ? runtime.multiples(
          step,
          Float64Array.from(values, (value) => Math.round(value / step) + 0),
        )
      : Float64Array.from(values),
    sets: Int32Array.from(sets),
  });
}

/** A power of two to round leaves to. Undefined if it would leave nothing to round away. */
export function leafStep(
  trees: readonly Tree[],
  scale: Contributions["scale"],
): number | undefined {
  const largest = trees.reduce(
    (most, { values }) => values.reduce((a, b) => Math.max(a, Math.abs(b)), most),
    0,
  );
  const error = allowedError(scale, largest);
  const step = 2 ** Math.floor(Math.log2((2 * error) / trees.length));
  // An error in a logarithm grows with the value.
  return scale !== "log" && largest / step < Number.MAX_SAFE_INTEGER ? step : undefined;
}
