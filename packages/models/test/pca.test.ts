import { Matrix, matmul, multiply, Random, subtract } from "@sepal/linalg";
import { pca } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fc, fixture, type Json } from "../../../testing/index.js";
import { blobs } from "./sample.js";

const { data, cases } = fixture(import.meta.url, "pca");
const { X } = blobs(50, 3, 3);

test.each<Json>(cases)(
  "gives scikit-learn's results on a $table table with $options",
  (sklearn) => {
    const { X, query } = data[sklearn.table];
    const fitted = pca(sklearn.options).fit(X);
    expectClose(fitted.components, sklearn.components);
    expectClose(fitted.explainedVariance, sklearn.explainedVariance);
    expectClose(fitted.explainedVarianceRatio, sklearn.explainedVarianceRatio);
    expectClose(fitted.means, sklearn.means);
    expectClose(fitted.transform(query), sklearn.transformed);
  },
);

function expectFaithful(rows: number, cols: number, rank: number, seed: number): void {
  const random = new Random(seed);
  const normals = (height: number, width: number): Matrix =>
    new Matrix(
      height,
      width,
      Array.from({ length: height * width }, () => random.normal()),
    );
  const table = matmul(normals(rows, rank), normals(rank, cols));
  const fitted = pca().fit(table);
  const axes = Matrix.from(fitted.components);
  const identity = fitted.components.map((_, i, all) => all.map((_, j) => Number(i === j)));
  const scores = fitted.transform(table);
  expectClose(matmul(axes, axes, { transposeRight: true }), identity, 1e-8);
  expectClose(matmul(scores, axes), subtract(table, fitted.means), 1e-7);
  expectClose(
    matmul(scores, scores, { transposeLeft: true }),
    multiply(multiply(Matrix.from(identity), fitted.explainedVariance), rows - 1),
    1e-7,
  );
  expect(fitted.explainedVariance.filter((variance) => variance > 0)).toHaveLength(
    Math.min(rank, rows - 1, cols),
  );
}

test("components are orthonormal, decorrelate the rows and rebuild them, at any shape and rank", () => {
  const size = fc.integer({ min: 2, max: 12 });
  fc.assert(fc.property(size, size, fc.integer({ min: 0, max: 12 }), fc.nat(), expectFaithful));
});

test.each([
  [270, 260],
  [260, 270],
])("and so they do on %i rows of %i columns, which is more than one tile", (rows, cols) => {
  expectFaithful(rows, cols, 200, 0);
});

test("an offset as large as a timestamp's changes nothing", () => {
  const whole = X.map((row) => row.map((value) => Math.round(value * 1000)));
  const late = whole.map((row) => row.map((value) => value + 1.7e12));
  expectClose(pca().fit(late).components, pca().fit(whole).components);
});

test("whitening gives variance 1 to columns of ratios beside columns of dollars", () => {
  const mixed = X.map(([a, b, c]) => [a * 1e8, b * 1e-3, c * 1e3]);
  const scores = pca({ whiten: true }).fit(mixed).transform(mixed);
  expectClose(matmul(scores, scores, { transposeLeft: true }), [
    [49, 0, 0],
    [0, 49, 0],
    [0, 0, 49],
  ]);
});

test("whitening does not blow up the rounding error of constant or redundant columns", () => {
  const rows = X.map(([a, b]) => [a, b, a + b, 0.1]);
  const fitted = pca({ whiten: true }).fit(rows);
  expect(fitted.explainedVariance.slice(2)).toEqual([0, 0]);
  expectClose(fitted.transform(rows).row(0).slice(2), [0, 0]);
});

test("a table without variance has one component for any share, which explains none", () => {
  const fitted = pca({ nComponents: 0.5 }).fit(X.map(() => [3, 4]));
  expect(fitted.explainedVarianceRatio).toEqual([0]);
});

test("names its outputs pca0, pca1 and so on", () => {
  const { columns } = pca({ nComponents: 2 }).fit(X).transformToFrame(X);
  expect(columns.map(({ name }) => name)).toEqual(["pca0", "pca1"]);
});

test("refuses too many components, a single row and values that overflow", () => {
  expect(() => pca({ nComponents: 4 }).fit(X)).toThrow(
    "pca: nComponents is 4, but 50 rows of 3 columns have at most 3.",
  );
  expect(() => pca().fit([[1, 2]])).toThrow("pca needs at least 2 rows, but got 1.");
  expect(() => pca().fit([[1e200], [0]])).toThrow(/column index 0 are too large to square/);
});
