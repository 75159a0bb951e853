// Trees as data, and a plain version of `tree/predict`'s walk.
import type { Tree } from "../../tree/format/tree.js";
import type { Stage } from "./stage.js";

/**
 * A set has a bit for a missing value, and then one for each bin from 0. It is written in digits of
 * four bits, and only as far as its column has bins.
 */
export const SET_DIGIT_BITS = 4;

type Data = Pick<Tree, "outputs" | "values" | "sets">;

/** Trees as a module holds them. Each one's nodes go level by level, so children need no index. */
export interface WrittenTrees extends Data {
  /** For a leaf, its count of entries. For a split, 0. */
  readonly shape: Int32Array;
  /** For each split, its place in `tests` and `cuts`. */
  readonly places: Int32Array;
  /** The distinct splits: the first integer of such a node, and its threshold or its set's length. */
  readonly tests: Int32Array;
  readonly cuts: Float64Array;
}

/** The nodes of many trees, one after another, and last a spare leaf with no entries. */
export interface JoinedTrees extends Data {
  readonly roots: readonly number[];
  /** A split's first integer in a `Tree`. */
  readonly tests: Int32Array;
  /** A split's left child. A leaf leads to itself, as no value is above its threshold. */
  readonly children: Int32Array;
  readonly thresholds: Float64Array;
  /** Where a split's set starts, or 0 if it has none. */
  readonly setStarts: Int32Array;
  /** A node's entries end where the next node's start. */
  readonly entryStarts: Int32Array;
}

export function readTrees(written: WrittenTrees): JoinedTrees {
  const { shape, places, cuts } = written;
  const count = shape.length;
  const [tests, children, setStarts, entryStarts] = [1, 1, 1, 2].map(
    (spare) => new Int32Array(count + spare),
  );
  const thresholds = new Float64Array(count + 1).fill(Number.NaN);
  const roots: number[] = [];
  for (let node = 0, free = 0, split = 0, set = 1; node <= count; node++) {
    if (node === free && node < count) roots.push(free++);
    children[node] = node;
    entryStarts[node + 1] = entryStarts[node] + (shape[node] ?? 0);
    if (shape[node] !== 0) continue;
    tests[node] = written.tests[places[split]];
    thresholds[node] = cuts[places[split++]];
    children[node] = free;
    free += 2;
    if (tests[node] & 2) {
      setStarts[node] = set;
      set += thresholds[node];
    }
  }
  return { ...written, roots, tests, children, thresholds, setStarts, entryStarts };
}

/** Writes a row as splits read it: for each test, a number to compare or a bit to look up. */
export function writeTested(tested: Float64Array, cells: readonly number[]): void {
  for (let test = 0; test < tested.length; test += 4) {
    const cell = cells[test >> 2];
    // NaN is above no threshold, and infinity is above all.
    tested[test] = cell;
    tested[test + 1] = Number.isNaN(cell) ? 1 / 0 : cell;
    tested[test + 2] = cell + 1 || 0;
  }
}

/** Gives the node that the row in `tested` goes to next. Which child it is takes no branch. */
export function stepper(
  { tests, children, thresholds, sets, setStarts }: JoinedTrees,
  tested: Float64Array,
): (node: number) => number {
  return (node) => {
    const value = tested[tests[node]];
    const set = setStarts[node];
    const side = set ? (sets[set + (value >> 2)] >> (value & 3)) & 1 : +(value > thresholds[node]);
    return children[node] + side;
  };
}

/** The sum of the leaves that a row reaches, over `divisor`, plus each output's offset. */
export function leafSums(
  trees: JoinedTrees,
  cols: number,
  offsets: readonly number[],
  divisor: number,
): Stage {
  const { children, entryStarts, outputs, values } = trees;
  const spare = children.length - 1;
  const roots = new Int32Array([...trees.roots, spare, spare, spare]);
  const tested = new Float64Array(4 * cols);
  const next = stepper(trees, tested);
  const sums = new Float64Array(offsets.length);
  const add = (leaf: number): void => {
    for (let entry = entryStarts[leaf]; entry < entryStarts[leaf + 1]; entry++)
      sums[outputs[entry]] += values[entry];
  };
  return (cells) => {
    writeTested(tested, cells);
    sums.fill(0);
    // Each step waits for the one before, so four trees go side by side until none moves.
    for (let tree = 3; tree < roots.length; tree += 4) {
      let a = roots[tree - 3];
      let b = roots[tree - 2];
      let c = roots[tree - 1];
      let d = roots[tree];
      for (let before = -1; before < a + b + c + d; ) {
        before = a + b + c + d;
        a = next(a);
        b = next(b);
        c = next(c);
        d = next(d);
      }
      add(a);
      add(b);
      add(c);
      add(d);
    }
    return offsets.map((offset, output) => sums[output] / divisor + offset);
  };
}
