// Trees as data, and a plain version of `tree/predict`'s walk.
import { entryCount, firstEntry, isLeaf, type Tree } from "../../tree/format/tree.js";
import type { Stage } from "./stage.js";

/** A set is written in digits of four bits, and only as far as its column has categories. */
export const SET_DIGIT_BITS = 4;

/** Many trees, one after another, in the arrays of one. */
export interface JoinedTrees extends Tree {
  readonly roots: readonly number[];
  /** For each node, where its set starts. At 0 is an empty one, for the splits on numbers. */
  readonly setStarts: Int32Array;
}

/** Trees as a module holds them. Each one's nodes go level by level, so children need no index. */
export interface WrittenTrees extends Pick<Tree, "outputs" | "values" | "sets"> {
  /** For a leaf, its count of entries. For a split, 0. */
  readonly shape: Int32Array;
  /** For each split, its place in `tests` and `cuts`. */
  readonly places: Int32Array;
  /** The distinct splits: the first integer of such a node, and its threshold or its set's length. */
  readonly tests: Int32Array;
  readonly cuts: Float64Array;
}

/** A row as splits read it: by a node's first integer, a number to compare and a category to look up. */
export type SplitRow = readonly [numbers: Float64Array, categories: Int32Array];

export function readTrees(written: WrittenTrees): Omit<JoinedTrees, "covers"> {
  const { shape, places, tests, cuts } = written;
  const nodes = new Int32Array(2 * shape.length);
  const thresholds = new Float64Array(shape.length);
  const setStarts = new Int32Array(shape.length);
  const roots: number[] = [];
  for (let node = 0, free = 0, entry = 0, split = 0, set = 1; node < shape.length; node++) {
    if (node === free) roots.push(free++);
    if (shape[node] > 0) {
      nodes[2 * node] = -shape[node];
      nodes[2 * node + 1] = entry;
      entry += shape[node];
      continue;
    }
    nodes[2 * node] = tests[places[split]];
    nodes[2 * node + 1] = free;
    thresholds[node] = cuts[places[split++]];
    free += 2;
    if (nodes[2 * node] & 2) {
      setStarts[node] = set;
      set += thresholds[node];
    }
  }
  return { ...written, nodes, thresholds, setStarts, roots };
}

/** Gives a function that fills the same arrays for each row. */
export function splitRowReader(cols: number): (cells: readonly number[]) => SplitRow {
  const numbers = new Float64Array(4 * cols).fill(Number.NaN);
  const categories = new Int32Array(4 * cols);
  return (cells) => {
    for (let test = 0; test < numbers.length; test += 4) {
      const cell = cells[test >> 2];
      const isMissing = Number.isNaN(cell);
      // NaN is above no threshold, and infinity is above all.
      numbers[test] = cell;
      numbers[test + 1] = isMissing ? 1 / 0 : cell;
      numbers[test + 3] = isMissing ? 1 / 0 : 0;
      categories[test + 2] = categories[test + 3] = cell;
    }
    return [numbers, categories];
  };
}

/** The child of a split that a row goes to. It has no branch for the processor to mispredict. */
export function childFor(
  { nodes, thresholds, sets, setStarts }: JoinedTrees,
  split: number,
  numbers: Float64Array,
  categories: Int32Array,
): number {
  const test = nodes[2 * split];
  const category = categories[test];
  const isInSet = (sets[setStarts[split] + (category >> 2)] >> (category & 3)) & 1;
  return nodes[2 * split + 1] + (+(numbers[test] > thresholds[split]) | isInSet);
}

/** The sum of the leaves that a row reaches, over `divisor`, plus each output's offset. */
export function leafSums(
  joined: Omit<JoinedTrees, "covers">,
  cols: number,
  offsets: readonly number[],
  divisor: number,
): Stage {
  const trees = joined as JoinedTrees;
  const { roots, outputs, values } = trees;
  const read = splitRowReader(cols);
  const reached = new Int32Array(roots.length);
  const walking = new Int32Array(roots.length);
  const sums = new Float64Array(offsets.length);
  return (cells) => {
    const [numbers, categories] = read(cells);
    let count = 0;
    for (let tree = 0; tree < roots.length; tree++) {
      reached[tree] = roots[tree];
      walking[count] = tree;
      count += +!isLeaf(trees, roots[tree]);
    }
    // All trees take a step before any takes the next, so no step waits for the one before.
    for (let left = 0; count > 0; count = left, left = 0) {
      for (let at = 0; at < count; at++) {
        const tree = walking[at];
        const child = childFor(trees, reached[tree], numbers, categories);
        reached[tree] = child;
        walking[left] = tree;
        left += +!isLeaf(trees, child);
      }
    }
    sums.fill(0);
    for (let tree = 0; tree < reached.length; tree++) {
      const first = firstEntry(trees, reached[tree]);
      const end = first + entryCount(trees, reached[tree]);
      for (let entry = first; entry < end; entry++) sums[outputs[entry]] += values[entry];
    }
    return offsets.map((offset, output) => sums[output] / divisor + offset);
  };
}
