// A plain version of `tree/predict/shap.as.ts`, which explains the method. Children come after their
// parents, so one loop down the nodes and one loop back take the place of a walk.
import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../../contract/definition.js";
import { gaussLegendre } from "../../tree/predict/gauss-legendre.js";
import type { Explain } from "./explain.js";
import { type JoinedTrees, stepper, writeTested } from "./trees.js";

/** For each node of one tree, counted from its root. */
interface Paths {
  readonly parents: Int32Array;
  /** The node below the last split above on the parent's feature, or else the root. */
  readonly earlier: Int32Array;
  /** The state of the parent's feature on reaching the node. */
  readonly shares: Float64Array;
  readonly follows: Uint8Array;
}

function featureOf({ tests }: JoinedTrees, split: number): number {
  return tests[split] >> 2;
}

function pathsOf(
  trees: JoinedTrees,
  covers: Float64Array,
  root: number,
  size: number,
  next: (node: number) => number,
): Paths {
  const [parents, earlier] = [new Int32Array(size), new Int32Array(size)];
  const shares = new Float64Array(size).fill(1);
  const follows = new Uint8Array(size).fill(1);
  for (let node = 0; node < size; node++) {
    const split = root + node;
    const left = trees.children[split];
    if (left === split) continue;
    let last = node;
    while (last > 0 && featureOf(trees, root + parents[last]) !== featureOf(trees, split))
      last = parents[last];
    const taken = next(split);
    for (let child = left; child < left + 2; child++) {
      const passed = covers[child] / (covers[left] + covers[left + 1]);
      parents[child - root] = node;
      earlier[child - root] = last;
      shares[child - root] = (follows[last] ? shares[last] : 1) * passed;
      follows[child - root] = child === taken ? follows[last] : 0;
    }
  }
  return { parents, earlier, shares, follows };
}

/** Adds what one point of the integral gives each feature, for one tree. */
function addPoint(
  trees: JoinedTrees,
  root: number,
  { parents, earlier, shares, follows }: Paths,
  t: number,
  weight: number,
  [products, subtotals]: Float64Array[],
  values: readonly Matrix[],
): void {
  const width = values.length;
  const factor = (node: number): number =>
    follows[node] ? shares[node] + (1 - shares[node]) * t : 1 - t;
  const credit = (node: number): number => (follows[node] ? 1 - shares[node] : -1) / factor(node);
  products[0] = weight;
  for (let node = 1; node < parents.length; node++) {
    const change = (factor(node) * (follows[node] ? 1 : shares[node])) / factor(earlier[node]);
    products[node] = products[parents[node]] * change;
  }
  subtotals.fill(0);
  for (let node = parents.length - 1; node > 0; node--) {
    const end = trees.entryStarts[root + node + 1];
    for (let entry = trees.entryStarts[root + node]; entry < end; entry++)
      subtotals[node * width + trees.outputs[entry]] += products[node] * trees.values[entry];
    const feature = featureOf(trees, root + parents[node]);
    const own = credit(node) - credit(earlier[node]);
    for (let output = 0; output < width; output++) {
      values[output].data[feature] += own * subtotals[node * width + output];
      subtotals[parents[node] * width + output] += subtotals[node * width + output];
    }
  }
}

/** A split's cover is written as what it has beyond its children's, which as a rule is 0. */
export function readCovers(
  { children }: JoinedTrees,
  ofLeaves: Float64Array,
  ofSplits: Float64Array,
): Float64Array {
  let [leaf, split] = [ofLeaves.length, ofSplits.length];
  const covers = new Float64Array(leaf + split);
  for (let node = covers.length - 1; node >= 0; node--) {
    const left = children[node];
    covers[node] =
      left === node ? ofLeaves[--leaf] : ofSplits[--split] + (covers[left] + covers[left + 1]);
  }
  return covers;
}

export function treeContributions(
  trees: JoinedTrees,
  covers: Float64Array,
  pointCount: number,
  divisor: number,
  { scale, base }: Omit<Contributions, "values">,
): Explain {
  const { points, weights } = gaussLegendre(pointCount);
  return (cells) => {
    const tested = new Float64Array(4 * cells.length);
    writeTested(tested, cells as number[]);
    const next = stepper(trees, tested);
    const values = Array.from(base, () => new Matrix(1, cells.length));
    trees.roots.forEach((root, index) => {
      const size = (trees.roots[index + 1] ?? covers.length) - root;
      const paths = pathsOf(trees, covers, root, size, next);
      const scratch = [new Float64Array(size), new Float64Array(size * values.length)];
      for (let at = 0; at < pointCount; at++)
        addPoint(trees, root, paths, points[at], weights[at] / divisor, scratch, values);
    });
    return { scale, base, values };
  };
}
