import { Random } from "@sepal/linalg";
import { decisionTreeRegressor, extraTreesRegressor, randomForestRegressor } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fc, fixture, type Json } from "../../../testing/index.js";
import { blobs } from "./sample.js";

const sklearn = fixture(import.meta.url, "trees");
const values: number[] = sklearn.values;
const UNPRUNED = [decisionTreeRegressor(), extraTreesRegressor({ nEstimators: 1 })];
const SMOOTHED = [
  decisionTreeRegressor({ minSamplesLeaf: 5 }),
  randomForestRegressor({ nEstimators: 5, minSamplesLeaf: 5 }),
  extraTreesRegressor({ nEstimators: 5, minSamplesLeaf: 5 }),
];

test.each<Json>(sklearn.regressionTrees)(
  "is scikit-learn's tree for $options on $table",
  (expected) => {
    const X = sklearn[expected.table];
    const sampleWeight = expected.weighted ? sklearn.weights : undefined;
    const model = decisionTreeRegressor(expected.options).fit(X, values, { sampleWeight });
    expect([model.depth, model.leafCount]).toEqual([expected.depth, expected.leaves]);
    expectClose(model.featureImportances, expected.importances);
    expectClose(model.predict([...sklearn.query, ...X.slice(0, 40)]), expected.predicted);
  },
);

/** The weighted squared error of some rows about their mean, from the definition. */
function errorOf(rows: number[], y: number[], weights: number[]): number {
  const sumOf = (term: (row: number) => number): number =>
    rows.reduce((sum, row) => sum + weights[row] * term(row), 0);
  const mean = sumOf((row) => y[row]) / sumOf(() => 1);
  return sumOf((row) => (y[row] - mean) ** 2);
}

test("a split is as good as the best of all cuts, with ties, missing values, weights and a least leaf size", () => {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(2, 3, 20, 60, 150),
    cols: fc.integer({ min: 1, max: 5 }),
    levels: fc.constantFrom(2, 10, 1e6),
    missing: fc.constantFrom(0, 0.2, 0.8),
    minSamplesLeaf: fc.constantFrom(1, 2, 11, 40),
  });
  fc.assert(
    fc.property(shape, ({ seed, rows, cols, levels, missing, minSamplesLeaf }) => {
      const random = new Random(seed);
      const all = Array.from({ length: rows }, (_, row) => row);
      const y = all.map(() => random.normal() ** 3);
      const weights = all.map(() => (seed % 2 ? 1 : Math.exp(random.normal(0, 8))));
      const cell = (): number => (random.uniform() < missing ? Number.NaN : random.integer(levels));
      const X = all.map(() => Array.from({ length: cols }, cell));

      const whole = errorOf(all, y, weights);
      let best = whole;
      for (let col = 0; col < cols; col++) {
        for (const cut of new Set(X.map((row) => row[col]))) {
          for (const missingLeft of [false, true]) {
            const isLeft = (row: number): boolean =>
              X[row][col] <= cut || (missingLeft && Number.isNaN(X[row][col]));
            const sides = [all.filter(isLeft), all.filter((row) => !isLeft(row))];
            if (sides.some((side) => side.length < minSamplesLeaf)) continue;
            best = Math.min(best, errorOf(sides[0], y, weights) + errorOf(sides[1], y, weights));
          }
        }
      }

      const predicted = decisionTreeRegressor({ minSamplesLeaf, maxDepth: 1 })
        .fit(X, y, { sampleWeight: weights })
        .predict(X);
      const error = all.reduce(
        (sum, row) => sum + weights[row] * (y[row] - predicted[row]) ** 2,
        0,
      );
      expectClose(error / whole, best / whole);
    }),
    { numRuns: 200 },
  );
});

test.each(UNPRUNED)("an unpruned $kind gives back any targets of distinct rows", (spec) => {
  const target = fc
    .double({ noNaN: true, noDefaultInfinity: true })
    .map((value) => (Math.abs(value) < 1e-290 ? 0 : value));
  fc.assert(
    fc.property(fc.array(target, { minLength: 1, maxLength: 100, size: "max" }), (y) => {
      const X = y.map((_, row) => [row === 0 ? Number.NaN : Math.sin(row), row % 3]);
      const model = spec.fit(X, y);
      expect(model.predict(X)).toEqual(y);
      expect(model.featureImportances.every(Number.isFinite)).toBe(true);
    }),
  );
});

test.each([...UNPRUNED, decisionTreeRegressor({ maxFeatures: 1 })])(
  "an unpruned $kind fits a table that outgrows the cache",
  (spec) => {
    const { X } = blobs(20_000, 15, 3, 0, 3);
    const y = X.map(([a, b]) => a * b);
    expect(spec.fit(X, y).predict(X)).toEqual(y);
  },
);

test.each(SMOOTHED)("$kind is the same whatever the targets' scale and offset", (spec) => {
  // Multiples of 2^-10 keep all their digits beside 1e9.
  const y = values.map((value) => Math.round(value * 64) / 1024);
  const expected = spec.fit(sklearn.X, y);
  for (const [scale, offset] of [
    [1e-9, 0],
    [1e12, 0],
    [1e-200, 0],
    [1e200, 0],
    [1, 1e9],
  ]) {
    const model = spec.fit(
      sklearn.X,
      y.map((value) => value * scale + offset),
    );
    expectClose(model.featureImportances, expected.featureImportances);
    const predicted = expected.predict(sklearn.query);
    model.predict(sklearn.query).forEach((value, row) => {
      expect((value - offset) / scale).toBeCloseTo(predicted[row], 6);
    });
  }
});

test("an outlier costs the other rows no digits", () => {
  const spec = decisionTreeRegressor({ minSamplesSplit: 40 });
  const model = spec.fit([...sklearn.X, [1e3, 1e3, 1e3, 1e3, 1e3]], [...values, 1e200]);
  expectClose(model.predict(sklearn.X), spec.fit(sklearn.X, values).predict(sklearn.X));
});

test("whole weights act as repeated rows, at any scale", () => {
  const counts = values.map((_, row) => row % 3);
  const repeat = <T>(items: T[]): T[] =>
    items.flatMap((item, row) => new Array(counts[row]).fill(item));
  const spec = decisionTreeRegressor({ maxDepth: 3 });
  const expected = spec.fit(repeat(sklearn.X), repeat(values)).predict(sklearn.query);
  for (const scale of [1, 1e-200, 1e200]) {
    const sampleWeight = counts.map((count) => count * scale);
    expectClose(spec.fit(sklearn.X, values, { sampleWeight }).predict(sklearn.query), expected);
  }
});

test("of equally good cuts in a column the lowest is made, as in scikit-learn", () => {
  const model = decisionTreeRegressor({ maxDepth: 1 }).fit([[1], [2], [3]], [0.1, 0.7, 0.1]);
  expect(model.toText()).toContain("<= 1.5");
});

test("columns that are constant in a node use up draws, but one that varies is always found", () => {
  const X = Array.from({ length: 40 }, (_, row) =>
    Array.from({ length: 40 }, (_, col) => Number(row === col)),
  );
  const y = X.map((_, row) => row);
  for (const maxFeatures of [1, 10, null]) {
    for (const factory of [randomForestRegressor, extraTreesRegressor]) {
      const model = factory({ nEstimators: 2, bootstrap: false, maxFeatures }).fit(X, y);
      expect(model.predict(X)).toEqual(y);
    }
  }
});

test("every split of a deep tree is the best for its rows, on sparse columns with missing values", () => {
  const random = new Random(0);
  const cell = (col: number): number => {
    if (col % 2 && random.uniform() < 0.1) return Number.NaN;
    return random.uniform() < 0.7 ? 0 : random.integer(1 + col * col) + 1;
  };
  const X = Array.from({ length: 300 }, () => Array.from({ length: 6 }, (_, col) => cell(col)));
  const y = X.map(() => random.normal());
  // Stumps sort afresh, where the tree hands its sorted columns down.
  const expected = new Array<number>(y.length);
  const split = (rows: number[]): void => {
    const table = rows.map((row) => X[row]);
    const means = decisionTreeRegressor({ maxDepth: 1 })
      .fit(
        table,
        rows.map((row) => y[row]),
      )
      .predict(table);
    const leaves = [...new Set(means)];
    if (leaves.length === 1) for (const row of rows) expected[row] = leaves[0];
    else
      for (const leaf of leaves) {
        const side = rows.filter((_, place) => means[place] === leaf);
        if (side.length >= 6) split(side);
        else for (const row of side) expected[row] = leaf;
      }
  };
  split([...y.keys()]);
  expectClose(decisionTreeRegressor({ minSamplesSplit: 6 }).fit(X, y).predict(X), expected);
});

test("a cut that gains nothing is made, since those below it may gain", () => {
  const X = [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ];
  expect(decisionTreeRegressor().fit(X, [5, 7, 7, 5]).predict(X)).toEqual([5, 7, 7, 5]);
});

test("shows each leaf's mean as text, and explains in the target's unit", () => {
  const X = [1, 2, 3, 4].map((rooms) => ({ rooms }));
  const model = decisionTreeRegressor({ maxDepth: 1 }).fit(X, [100, 120, 300, 305]);
  expect(model.toText()).toBe("rooms <= 2.5: 110 (mean of 2)\nrooms > 2.5: 302.5 (mean of 2)");
  const { scale, base, contributions } = model.explain([{ rooms: 4 }]);
  expect(scale).toBe("value");
  expectClose([base[0], contributions[0].get(0, 0)], [206.25, 96.25]);
});
