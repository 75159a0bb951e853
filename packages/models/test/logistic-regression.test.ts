import { loadBreastCancer, loadWine } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import { logisticRegression } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, fc, fixture, type Json } from "../../../testing/index.js";
import { blobs } from "./sample.js";

const { data, codes, cases } = fixture(import.meta.url, "logistic-regression");
const tables: Json = {
  ...data,
  wine: { X: loadWine().drop("cultivar"), y: Array.from(codes.wine) },
  breastCancer: { X: loadBreastCancer().drop("diagnosis"), y: Array.from(codes.breastCancer) },
};
const { X, y } = blobs(120, 4, 3, 0, 2);

describe.each<Json>(cases)("with $title", (sklearn) => {
  const { X, y, weights } = tables[sklearn.table];
  const fitOptions = sklearn.weighted ? { sampleWeight: weights } : {};

  test.each([
    [1e-10, 1e-6],
    [undefined, 5e-3],
  ])("tol %s gives scikit-learn's optimum within %s", (tol, within) => {
    const model = logisticRegression({ ...sklearn.options, tol }).fit(X, y, fitOptions);
    expectClose(model.coefficients, sklearn.coefficients, within);
    expectClose(model.intercepts, sklearn.intercepts, within);
    expectClose(model.predictProba(X).toArray().slice(0, 10), sklearn.proba, within);
    expect([model.converged, model.warnings]).toEqual([true, []]);
  });
});

test("ends where the gradient is 0, on columns of any scale, offset, rarity or redundancy", () => {
  const shape = fc.record({
    seed: fc.nat(),
    rows: fc.constantFrom(9, 60, 1500),
    cols: fc.integer({ min: 1, max: 12 }),
    classes: fc.integer({ min: 2, max: 5 }),
    C: fc.constantFrom(1e-4, 1, 100),
  });
  fc.assert(
    fc.property(shape, ({ seed, rows, cols, classes, C }) => {
      const random = new Random(seed);
      const sample = blobs(rows, cols, classes, seed, 2);
      const scales = Array.from({ length: cols + 2 }, () => 10 ** random.uniform(-4, 4));
      const plain = sample.X.map((row, i) => [...row, row[0], Number(i === 5)]);
      const X = plain.map((row) => row.map((value, col) => (value + 100) * scales[col]));
      const model = logisticRegression({ C }).fit(X, sample.y);
      expect(model.warnings).toEqual([]);
      const probabilities = model.predictProba(X);
      model.coefficients.forEach((coefficients, output) => {
        const code = classes === 2 ? 1 : output;
        const errors = sample.y.map((label, i) => probabilities.get(i, code) - +(label === code));
        coefficients.forEach((weight, col) => {
          const pull = errors.reduce((sum, error, i) => sum + error * plain[i][col], 0);
          const slope = (pull * scales[col] + weight / C) / rows;
          expect(Math.abs(slope)).toBeLessThan(1e-3 * Math.max(scales[col], 1));
        });
      });
    }),
  );
});

test("converges on a wide table of unlike scales, where iterations alone would not", () => {
  const wide = blobs(220, 200, 2, 0, 30);
  const X = wide.X.map((row) => row.map((value, col) => value * 10 ** ((col % 6) - 4)));
  expect(logisticRegression().fit(X, wide.y).converged).toBe(true);
});

test("an offset as large as a timestamp's changes only the intercepts", () => {
  const whole = X.map((row) => row.map((value) => Math.round(value * 1000)));
  const late = whole.map((row) => row.map((value) => value + 1.7e12));
  expectClose(
    logisticRegression().fit(late, y).predictProba(late),
    logisticRegression().fit(whole, y).predictProba(whole),
    1e-5,
  );
});

test("a whole weight acts as that many copies of the row", () => {
  const sampleWeight = y.map((_, row) => row % 4);
  const copies = <T>(items: T[]): T[] => items.flatMap((item, row) => Array(row % 4).fill(item));
  const spec = logisticRegression({ tol: 1e-9 });
  expectClose(
    spec.fit(X, y, { sampleWeight }).coefficients,
    spec.fit(copies(X), copies(y)).coefficients,
    1e-7,
  );
});

test("separable classes and a constant column give finite weights without a penalty", () => {
  const rows = [1, 2, 3, 4].map((value) => [value, 7]);
  const model = logisticRegression({ C: Number.POSITIVE_INFINITY }).fit(rows, [0, 0, 1, 1]);
  expect(model.predict(rows)).toEqual([0, 0, 1, 1]);
  expect(model.coefficients[0][1]).toBe(0);
});

test("a contribution is the coefficient times the distance from the training mean", () => {
  const model = logisticRegression().fit([[0], [2], [4], [10]], ["a", "b", "a", "b"]);
  const [[slope]] = model.coefficients;
  const { scale, base, contributions } = model.explain([[4], [7]]);
  expect(scale).toBe("log-odds");
  expectClose(base[1], model.intercepts[0] + 4 * slope);
  expectClose(contributions[1], [[0], [3 * slope]]);
});

test("says so when it runs out of iterations", () => {
  const model = logisticRegression({ maxIter: 1 }).fit(X, y);
  expect([model.converged, model.nIter]).toEqual([false, 1]);
  expect(model.warnings).toEqual([
    "logisticRegression did not converge within maxIter (1). Raise it, or lower C.",
  ]);
});

test("refuses a C of 0, and values that overflow", () => {
  expect(() => logisticRegression({ C: 0 })).toThrow(/C must be a number above 0, or Infinity/);
  expect(() => logisticRegression().fit([[1e200], [0]], [0, 1])).toThrow(
    /column index 0 are too large to square/,
  );
  const model = logisticRegression({ C: 1e4 }).fit(
    X.map((row) => row.map((value) => value / 100)),
    y,
  );
  expect(() => model.predict([X[0], [1e308, 1e308, 1e308, 1e308]])).toThrow(
    /row index 1 are so large/,
  );
});

edgeCase("logistic-one-class", ({ input }) => {
  expect(() => logisticRegression().fit(input.X, input.y)).toThrow(
    "logisticRegression needs at least two classes, but only 'only' is present.",
  );
});

test("a penalty too strong to hold in a number leaves only the intercept", () => {
  const model = logisticRegression({ C: Number.MIN_VALUE }).fit([[0], [1], [2], [3]], [0, 1, 1, 1]);
  expectClose(model.predictProba([[0]]).data, [0.25, 0.75]);
});
