import { Matrix, Random } from "@sepal/linalg";
import { elasticNet, linearRegression, logisticRegression, ridge } from "@sepal/models";
import { defineRegressor, rules, train } from "@sepal/models/contract";
import { describe, expect, test } from "vitest";
import { expectClose, fc, fixture, type Json } from "../../../testing/index.js";

const { tables, cases } = fixture(import.meta.url, "linear-regression");
const FACTORIES: Json = { linearRegression, ridge, elasticNet };

function normals(rows: number, cols: number, seed = 0): number[][] {
  const random = new Random(seed);
  return Array.from({ length: rows }, () => Array.from({ length: cols }, () => random.normal()));
}

function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, value, i) => sum + value * b[i], 0);
}

test.each<Json>(cases)(
  "$kind $options on a $table table, weighted $weighted, is scikit-learn's",
  (expected) => {
    const { X, y, weights } = tables[expected.table];
    const sampleWeight = expected.weighted ? weights : undefined;
    const model = FACTORIES[expected.kind](expected.options).fit(X, y, { sampleWeight });
    expectClose(model.coefficients, expected.coefficients, 1e-8);
    expectClose(model.intercept, expected.intercept, 1e-8);
    expect(model.nIter ?? null).toBe(expected.nIter);
  },
);

describe("least squares", () => {
  const base = normals(60, 4);
  const slopes = [2, -3, 0.5, 1];
  const y = base.map((row, i) => dot(row, slopes) + Math.sin(i));
  const plain = linearRegression().fit(base, y);

  test("gives the same fit in any units", () => {
    const units = [1e-30, 1e-6, 1e9, 1e40];
    const X = base.map((row) => row.map((value, col) => value * units[col]));
    const { coefficients } = linearRegression().fit(X, y);
    expectClose(
      coefficients.map((value, col) => value * units[col]),
      plain.coefficients,
      1e-12,
    );
  });

  test("shares a coefficient between copies, beside a column that is far smaller", () => {
    const X = base.map(([a, b, c, d]) => [1e9 * a, 1e-9 * b, c, d, 3e9 * a]);
    const [first, small, , , copy] = linearRegression().fit(X, y).coefficients;
    const [a, b] = plain.coefficients;
    expectClose([1e10 * first, 1e-9 * small, 1e10 * copy], [a, b, 3 * a]);
  });

  test("loses no digits to large offsets in the columns or the target", () => {
    const X = base.map((row) => row.map((value) => Math.round(1000 * value)));
    const exact = X.map((row) => dot(row, slopes));
    const far = X.map((row) => row.map((value) => value + 1.7e12));
    const model = linearRegression().fit(
      far,
      exact.map((value) => value + 1e12),
    );
    expectClose(model.coefficients, slopes, 1e-11);
  });

  test("sees that columns are collinear although an offset has rounded them", () => {
    const X = base.map((row) => [...row, 1e9 + row[0]]);
    const { coefficients } = linearRegression().fit(X, y);
    expectClose([coefficients[0], coefficients[4]], [0, 0].fill(plain.coefficients[0] / 2), 1e-6);
  });

  test("gives nothing to a column that is constant but for rounding", () => {
    const X = base.map((row, i) => [...row, i % 2 ? 0.3 : 0.1 + 0.2]);
    expectClose(linearRegression().fit(X, y).coefficients, [...plain.coefficients, 0]);
  });

  test.each([1e-3, 1e-6, 1e-10])("tells apart columns that differ by %d", (gap) => {
    const X = base.map(([a, b, c, d]) => [a, a + gap * b, c, d, c]);
    expectClose(linearRegression().fit(X, y).predict(X), plain.predict(base), 1e-14 / gap);
  });

  test("recovers a polynomial of degree 9 from its powers", () => {
    const X = Array.from({ length: 41 }, (_, x) =>
      Array.from({ length: 9 }, (_, k) => (1 + x / 32) ** (k + 1)),
    );
    const ones = X[0];
    expectClose(
      linearRegression().fit(
        X,
        X.map((row) => dot(row, ones)),
      ).coefficients,
      ones,
      1e-4,
    );
  });

  test.each([1e5, 1e9, 1e18])(
    "uses every column of a wide table in which one is %d times larger",
    (size) => {
      const wide = normals(20, 50);
      const targets = y.slice(0, 20);
      const stretched = (by: number): number[][] =>
        wide.map((row) => row.with(0, by * (100 + row[0])));
      for (const spec of [linearRegression(), ridge()]) {
        const [expected, { coefficients }] = [1e4, size].map((by) =>
          spec.fit(stretched(by), targets),
        );
        expectClose(coefficients.slice(1), expected.coefficients.slice(1), 1e-6);
        expectClose(size * coefficients[0], 1e4 * expected.coefficients[0], 1e-6);
      }
    },
  );

  test("gives a tiny column of a wide table a tiny coefficient", () => {
    const wide = normals(20, 50);
    for (const spec of [linearRegression(), ridge()]) {
      const [small, tiny] = [1e-5, 1e-12].map(
        (by) =>
          spec.fit(
            wide.map((row) => row.with(0, by * row[0])),
            y.slice(0, 20),
          ).coefficients[0] / by,
      );
      expectClose(tiny, small, 1e-8);
    }
  });

  test("is exact where the rows that weigh most lie far from the others", () => {
    const X = base.map((row, i) => (i % 10 === 2 ? row : row.map((value) => value + 1e6)));
    const heavy = X.flatMap((_, i) => (i % 10 === 2 ? [i] : []));
    const alone = linearRegression().fit(
      heavy.map((i) => X[i]),
      heavy.map((i) => y[i]),
    );
    const sampleWeight = X.map((_, i) => (heavy.includes(i) ? 1 : 1e-30));
    expectClose(linearRegression().fit(X, y, { sampleWeight }).coefficients, alone.coefficients);
  });

  test.each([
    [300, 270],
    [270, 300],
  ])("fits %i rows of %i columns, which is more than one tile", (rows, cols) => {
    const X = normals(rows, cols).map((row) => row.with(0, row[1] + row[cols - 1]));
    // The smallest coefficients are a combination of the rows.
    const wanted = X[0].map((value, col) => value - X[rows - 1][col]);
    expectClose(
      linearRegression().fit(
        X,
        X.map((row) => dot(row, wanted)),
      ).coefficients,
      wanted,
    );
  });

  test("counts a weight as that many copies of a row, at any size of weight", () => {
    const counts = y.map((_, row) => row % 3);
    const copies = counts.flatMap((count, row) => Array(count).fill(row));
    for (const spec of [ridge({ alpha: 20 }), elasticNet({ alpha: 0.3 })]) {
      const copied = spec.fit(
        copies.map((row) => base[row]),
        copies.map((row) => y[row]),
      );
      expectClose(spec.fit(base, y, { sampleWeight: counts }).coefficients, copied.coefficients);
    }
    const heavy = linearRegression().fit(base, y, { sampleWeight: y.map(() => 1e308) });
    expectClose(heavy.coefficients, plain.coefficients);
  });

  test("names what is too large", () => {
    for (const spec of [ridge(), elasticNet()]) {
      expect(() => spec.fit(base.with(3, [0, 1e200, 0, 0]), y)).toThrow(
        /column index 1 are too large/,
      );
      expect(() => spec.fit(base, y.with(3, 1e200))).toThrow(/values of y are too large/);
    }
    expect(() => plain.predict([base[0], [1e308, -1e308, 0, 0]])).toThrow(
      /row index 1 are so large/,
    );
  });
});

test("every model ends at its optimum, on tables of any shape, rank and sparsity", () => {
  const shapes = fc.record({
    rows: fc.integer({ min: 1, max: 90 }),
    cols: fc.integer({ min: 1, max: 90 }),
    filled: fc.constantFrom(0.03, 0.1, 1),
    usual: fc.constantFrom(0, 5),
    alpha: fc.constantFrom(0, 1e-9, 0.1),
    l1Ratio: fc.constantFrom(0, 0, 0.7),
    fitIntercept: fc.boolean(),
    positive: fc.boolean(),
    selection: fc.constantFrom("cyclic" as const, "random" as const),
    seed: fc.nat(1000),
  });
  fc.assert(
    fc.property(shapes, ({ rows, cols, filled, usual, ...options }) => {
      const { alpha, l1Ratio, fitIntercept, positive, seed } = options;
      fc.pre(l1Ratio === 0 || alpha === 0.1);
      const random = new Random(seed);
      const X = normals(rows, cols, seed).map((row) =>
        row.map((value) => usual + (random.uniform() < filled ? value : 0)),
      );
      for (const row of X) row[cols - 1] = row[0];
      const y = X.map((row) => row[0] + random.normal());
      const sampleWeight = y.map(() => random.uniform(0.1, 2));
      const model = elasticNet({ ...options, tol: 1e-12, maxIter: 1e5 }).fit(X, y, {
        sampleWeight,
      });
      const total = sampleWeight.reduce((sum, weight) => sum + weight);
      const errors = model
        .predict(X)
        .map((value, row) => (sampleWeight[row] * (y[row] - value)) / total);
      if (fitIntercept)
        expectClose(
          errors.reduce((sum, error) => sum + error),
          0,
          1e-8,
        );
      for (const [col, value] of model.coefficients.entries()) {
        const pull =
          dot(
            errors,
            X.map((row) => row[col]),
          ) -
          alpha * (1 - l1Ratio) * value;
        if (positive) expect(value).toBeGreaterThanOrEqual(0);
        if (value !== 0) expectClose(pull, alpha * l1Ratio * Math.sign(value), 1e-7);
        else expect(positive ? pull : Math.abs(pull)).toBeLessThan(alpha * l1Ratio + 1e-7);
      }
    }),
  );
});

test("elasticNet warns when it stops short, and when it has dropped every column", () => {
  const { X, y } = tables.collinear;
  const short = elasticNet({ alpha: 0.01, maxIter: 2 }).fit(X, y);
  expect([short.converged, short.nIter]).toEqual([false, 2]);
  expect(short.warnings[0]).toMatch(/did not converge within maxIter \(2\)/);
  expect(elasticNet({ alpha: 1e6 }).fit(X, y).warnings[0]).toMatch(/every coefficient to 0/);
  expect(elasticNet().fit(X, y).warnings).toEqual([]);
});

test("a matrix is predicted as its rows are, and refused for the same reasons", () => {
  const { X, y } = tables.collinear;
  const models = [
    ridge().fit(X, y),
    ...[2, 3].map((classes) =>
      logisticRegression().fit(
        X,
        y.map((_: number, row: number) => row % classes),
      ),
    ),
  ];
  for (const model of models) {
    expect(model.predict(Matrix.from(X))).toEqual(model.predict(X));
    // The ninth column is constant, so its coefficient is 0.
    const withCell = (value: number): Matrix => Matrix.from(X.with(5, X[5].with(8, value)));
    expect(() => model.predict(withCell(Number.NaN))).toThrow(/missing values.*row index 5/);
    expect(() => model.predict(withCell(-1 / 0))).toThrow(/infinity at row index 5/);
    expect(() => model.predict(new Matrix(2, 3))).toThrow(/but X has 3/);
  }
  const tied = logisticRegression({ fitIntercept: false }).fit([[-1], [1]], ["a", "b"]);
  expect(tied.predict(Matrix.from([[1e-20], [1e-10]]))).toEqual(["a", "b"]);
});

test("a contribution is the coefficient times the distance from the weighted mean", () => {
  const model = linearRegression().fit([[0], [4]], [1, 9], { sampleWeight: [3, 1] });
  const { scale, base, contributions } = model.explain([[6]]);
  expect(scale).toBe("value");
  expectClose([base[0], contributions[0].get(0, 0)], [3, 10]);
});

test("fits that share a training set are as fits of their own, even if its targets change", () => {
  const X = normals(40, 3);
  const y = X.map((row) => dot(row, [1, 2, 3]));
  const found: unknown[] = [];
  const ensemble = defineRegressor<object, null>({
    kind: "ensemble",
    options: {},
    *fit(data) {
      for (const alpha of [5, 0.1, 5, 0.1]) {
        if (found.length === 3) data.targets[0] = 100;
        found.push(Reflect.get(yield* train(ridge({ alpha }), data), "coefficients"));
      }
      return null;
    },
    predict: (_, { rows }) => new Float64Array(rows),
    saved: () => rules.oneOf(null),
  });
  ensemble().fit(X, y);
  expect(found).toEqual([
    ...[5, 0.1, 5].map((alpha) => ridge({ alpha }).fit(X, y).coefficients),
    ridge({ alpha: 0.1 }).fit(X, y.with(0, 100)).coefficients,
  ]);
});
