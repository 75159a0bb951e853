import { Random } from "@sepal/linalg";
import { decisionTree, extraTrees, loadModel, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fc, fixture, type Json } from "../../../testing/index.js";
import { blobs } from "./sample.js";

const sklearn = fixture(import.meta.url, "trees");

test.each<Json>(sklearn.trees)("is scikit-learn's tree for $options on $table", (expected) => {
  const X = sklearn[expected.table];
  const sampleWeight = expected.weighted ? sklearn.weights : undefined;
  const model = decisionTree(expected.options).fit(X, sklearn.y, { sampleWeight });
  expect([model.depth, model.leafCount]).toEqual([expected.depth, expected.leaves]);
  expectClose(model.featureImportances, expected.importances);
  expectClose(model.predictProba([...sklearn.query, ...X.slice(0, 40)]), expected.proba);
});

/** Impurity times weight, from the definition. */
function cost(rows: number[], y: number[], weights: number[], criterion: string): number {
  const totals = new Map<number, number>();
  for (const row of rows) totals.set(y[row], (totals.get(y[row]) ?? 0) + weights[row]);
  const total = [...totals.values()].reduce((a, b) => a + b, 0);
  const term = (w: number): number => (criterion === "gini" ? 1 - w / total : -Math.log(w / total));
  return [...totals.values()].reduce((sum, weight) => sum + weight * term(weight), 0);
}

test("a split is as good as the best of all cuts, with ties, missing values, weights and a least leaf size", () => {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(5, 20, 60, 150, 400),
    cols: fc.integer({ min: 1, max: 5 }),
    classes: fc.integer({ min: 2, max: 5 }),
    levels: fc.constantFrom(2, 10, 70, 1e6),
    rare: fc.constantFrom(0.03, 0.3, 1),
    missing: fc.constantFrom(0, 0.2),
    minSamplesLeaf: fc.constantFrom(1, 2, 11, 40),
    criterion: fc.constantFrom("gini" as const, "entropy" as const),
  });
  fc.assert(
    fc.property(shape, ({ seed, rows, cols, classes, levels, rare, missing, ...options }) => {
      const random = new Random(seed);
      const all = Array.from({ length: rows }, (_, row) => row);
      const y = all.map(() => (random.uniform() < rare ? random.integer(classes) : 0));
      const weights = all.map(() => (seed % 2 ? 1 : random.uniform(0.1, 3)));
      const cell = (row: number): number =>
        random.uniform() < missing
          ? Number.NaN
          : Math.floor(levels * (random.uniform() + y[row] / 9));
      const X = all.map((row) => Array.from({ length: cols }, () => cell(row)));

      let best = cost(all, y, weights, options.criterion);
      for (let col = 0; col < cols; col++) {
        for (const cut of new Set(X.map((row) => row[col]))) {
          for (const missingLeft of missing ? [false, true] : [false]) {
            const isLeft = (row: number): boolean =>
              X[row][col] <= cut || (missingLeft && Number.isNaN(X[row][col]));
            const sides = [all.filter(isLeft), all.filter((row) => !isLeft(row))];
            if (sides.some((side) => side.length < options.minSamplesLeaf)) continue;
            const [left, right] = sides.map((side) => cost(side, y, weights, options.criterion));
            best = Math.min(best, left + right);
          }
        }
      }

      const model = decisionTree({ ...options, maxDepth: 1 }).fit(X, y, { sampleWeight: weights });
      const leaves = model.predictProba(X).toArray().map(String);
      const sides = [...new Set(leaves)].map((leaf) => all.filter((row) => leaves[row] === leaf));
      expectClose(
        sides.reduce((sum, side) => sum + cost(side, y, weights, options.criterion), 0),
        best,
      );
    }),
    { numRuns: 200 },
  );
});

test.each([decisionTree(), extraTrees({ nEstimators: 1 })])(
  "an unpruned $kind separates any distinct doubles",
  (spec) => {
    const doubles = fc.uniqueArray(fc.double({ noNaN: true, noDefaultInfinity: true }), {
      minLength: 2,
      maxLength: 200,
      size: "max",
      comparator: "IsStrictlyEqual",
    });
    fc.assert(
      fc.property(doubles, (values) => {
        const X = [...values, Number.NaN].map((value) => [value]);
        const y = X.map((_, row) => row % 3);
        expect(spec.fit(X, y).predict(X)).toEqual(y);
      }),
    );
  },
);

test("whole weights act as repeated rows, at any scale", () => {
  const counts: number[] = sklearn.y.map((_: number, row: number) => row % 3);
  const repeat = <T>(items: T[]): T[] =>
    items.flatMap((item, row) => new Array(counts[row]).fill(item));
  const spec = decisionTree({ maxDepth: 3 });
  const expected = spec
    .fit(repeat(sklearn.X), repeat<number>(sklearn.y))
    .predictProba(sklearn.query);
  for (const scale of [1, 1e-200, 1e200]) {
    const sampleWeight = counts.map((count) => count * scale);
    expectClose(
      spec.fit(sklearn.X, sklearn.y, { sampleWeight }).predictProba(sklearn.query),
      expected,
    );
  }
});

test("a missing value that training never saw follows the majority", () => {
  const X = [[1], [2], [3]];
  expect(
    decisionTree()
      .fit(X, ["a", "a", "b"])
      .predict([[null]]),
  ).toEqual(["a"]);
  expect(
    decisionTree()
      .fit(X, ["a", "b", "b"])
      .predict([[null]]),
  ).toEqual(["b"]);
});

test("shows itself as text that cannot steer a terminal", () => {
  const X = [1, 2, 3, 4, null, null].map((age) => ({ "age\u001b": age }));
  const model = decisionTree().fit(X, ["a", "b", "b", "b", "c", "c"]);
  expect(model.toText().split("\n")).toEqual([
    "age\\u001b <= 1.5",
    "|  age\\u001b is present: a (100% of 1)",
    "|  age\\u001b is missing: c (100% of 2)",
    "age\\u001b > 1.5: b (100% of 3)",
  ]);
  expect(model.toText({ maxDepth: 1 })).toContain("<= 1.5: …");
});

for (const id of ["tree-identical-rows-mixed-labels", "tree-timestamps", "tree-adjacent-doubles"]) {
  edgeCase(id, ({ input, expect: expected }) => {
    const model = decisionTree().fit(input.X, input.y);
    expect(model.predict(input.query)).toEqual(expected.predict);
    if (expected.proba) expectClose(model.predictProba(input.query), expected.proba);
  });
}

edgeCase("tree-very-deep", ({ input, expect: expected }) => {
  const X = Array.from({ length: 12_000 }, (_, row) => [row]);
  const model = decisionTree().fit(
    X,
    X.map(([row]) => row % 2),
  );
  expect([model.depth, model.leafCount]).toEqual([expected.depth, expected.leaves]);
  expect(model.predict(input.query)).toEqual(expected.predict);
  expect(loadModel(saveModel(model)).predictProba(input.query)).toEqual(
    model.predictProba(input.query),
  );
  const { base, contributions } = model.explain([[6001]]);
  expectClose(base[1] + contributions[1].get(0, 0), 1);
});

test.each([decisionTree(), extraTrees({ nEstimators: 2 })])(
  "an unpruned $kind fits a table that outgrows the cache",
  (spec) => {
    const { X, y } = blobs(60_000, 15, 3, 0, 3);
    expect(spec.fit(X, y).predict(X)).toEqual(y);
  },
);
