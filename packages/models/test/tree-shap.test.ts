import { randomForest } from "@sepal/models";
import { recordOf } from "@sepal/models/internal";
import { test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import * as trees from "../src/tree/format/tree.js";
import { blobs } from "./sample.js";

/** A tree's expected output when only the features in a bit set are known. */
function expectation(
  tree: trees.Tree,
  node: number,
  row: number[],
  known: number,
  output: number,
): number {
  if (trees.isLeaf(tree, node)) {
    const first = trees.firstEntry(tree, node);
    const entry = tree.outputs
      .subarray(first, first + trees.entryCount(tree, node))
      .indexOf(output);
    return entry < 0 ? 0 : tree.values[first + entry];
  }
  const left = trees.leftChild(tree, node);
  const feature = trees.featureOf(tree, node);
  const below = (child: number): number => expectation(tree, child, row, known, output);
  if (known & (1 << feature)) {
    const right = Number.isNaN(row[feature])
      ? trees.sendsMissingRight(tree, node)
      : row[feature] > tree.thresholds[node];
    return below(left + Number(right));
  }
  return (
    (tree.covers[left] * below(left) + tree.covers[left + 1] * below(left + 1)) / tree.covers[node]
  );
}

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

test.each([1, 4, 6])(
  "contributions are the Shapley values of their definition, on %i columns",
  (cols) => {
    const { X, y } = blobs(120, cols, 3, cols, 4);
    const model = randomForest({ nEstimators: 3, minSamplesLeaf: 2 }).fit(X, y);
    const forest = (recordOf(model).state as { trees: trees.Tree[] }).trees;
    const query = [X[0], X[1], X[2].with(0, Number.NaN)];
    const { contributions } = model.explain(query);
    query.forEach((row, index) => {
      for (const output of model.classes) {
        const worth = (known: number): number =>
          forest.reduce((sum, tree) => sum + expectation(tree, 0, row, known, output), 0) /
          forest.length;
        const shapley = row.map((_, feature) => {
          let sum = 0;
          for (let known = 0; known < 2 ** cols; known++) {
            if (known & (1 << feature)) continue;
            const size = known.toString(2).replaceAll("0", "").length;
            const weight = (factorial(size) * factorial(cols - size - 1)) / factorial(cols);
            sum += weight * (worth(known | (1 << feature)) - worth(known));
          }
          return sum;
        });
        expectClose(contributions[output].row(index), shapley, 1e-12);
      }
    });
  },
);
