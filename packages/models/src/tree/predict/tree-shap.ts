import { Matrix } from "@sepal/linalg";
import type { Contributions } from "../../contract/definition.js";
import { depthOf, entryCount, firstEntry, isLeaf, nodeCount, type Tree } from "../format/tree.js";
import { gaussLegendre } from "./gauss-legendre.js";
import { type Rows, rowBuffer } from "./pack-trees.js";
import { FRAME_BYTES } from "./predict.wasm.js";
import { withPacked } from "./with-packed.js";

/** The sum of the trees' outputs, averaged over the rows that they were trained on. */
function expectedOutput(trees: readonly Tree[], outputCount: number): Float64Array {
  const expected = new Float64Array(outputCount);
  for (const tree of trees) {
    const { covers, outputs, values } = tree;
    for (let node = 0; node < nodeCount(tree); node++) {
      if (!isLeaf(tree, node)) continue;
      const first = firstEntry(tree, node);
      for (let entry = first; entry < first + entryCount(tree, node); entry++) {
        expected[outputs[entry]] += (covers[node] / covers[0]) * values[entry];
      }
    }
  }
  return expected;
}

/** What takes a pass over every node, and so would cost one row as much as its values do. */
interface Survey {
  readonly depth: number;
  readonly expected: Float64Array;
  readonly outputRanges: Int32Array;
}

const surveys = new WeakMap<readonly Tree[], Survey>();

export function surveyOf(trees: readonly Tree[], outputCount: number): Survey {
  const survey = surveys.get(trees) ?? {
    depth: trees.reduce((deepest, tree) => Math.max(deepest, depthOf(tree)), 1),
    expected: expectedOutput(trees, outputCount),
    outputRanges: Int32Array.from(
      trees.flatMap(({ outputs }) => [
        outputs.reduce((least, output) => Math.min(least, output), outputCount),
        outputs.reduce((end, output) => Math.max(end, output + 1), 0),
      ]),
    ),
  };
  surveys.set(trees, survey);
  return survey;
}

/** Shapley values of each column for what `sumLeaves` gives with the same arguments. */
export function treeShap(
  trees: readonly Tree[],
  X: Rows,
  outputCount: number,
  divisor = 1,
): Pick<Contributions, "base" | "values"> {
  const { rows, cols } = X;
  const values = Array.from({ length: outputCount }, () => new Matrix(rows, cols));
  const { depth, expected, outputRanges } = surveyOf(trees, outputCount);
  // The degree is below the number of features on a path. Points go in pairs, to fill a vector.
  const { points, weights } = gaussLegendre(2 * Math.ceil(Math.min(depth, cols) / 4));

  withPacked(trees, X, (packed) => {
    const { workspace, roots, nodes, slots } = packed;
    const covers = workspace.allocate(packed.nodeCount * 8);
    let next = covers / 8;
    for (const tree of trees) {
      workspace.f64.set(tree.covers, next);
      next += tree.covers.length;
    }
    const buffer = rowBuffer(packed, X, 1);
    const result = workspace.allocate(outputCount * cols * 8);
    workspace.configure({
      cols,
      outputCount,
      pointCount: points.length,
      points: workspace.put(points),
      pointWeights: workspace.put(weights),
      slots,
      nodes,
      covers,
      outputRanges: workspace.put(outputRanges),
      frames: workspace.reserve(depth + 1, FRAME_BYTES),
      products: workspace.reserve(depth + 1, points.byteLength),
      subtotals: workspace.reserve(depth + 1, outputCount * points.byteLength),
      featureStates: workspace.reserve(cols, 2 * 8),
      credits: workspace.allocate(points.byteLength),
    });
    const { f64 } = workspace;
    for (let row = 0; row < rows; row++) {
      buffer.load(row, row + 1);
      workspace.exports.explainRow(roots, trees.length, buffer.address, result);
      let from = result / 8;
      for (const { data } of values) {
        for (let col = 0; col < cols; col++) data[row * cols + col] = f64[from++] / divisor;
      }
    }
  });
  return { base: expected.map((sum) => sum / divisor), values };
}
