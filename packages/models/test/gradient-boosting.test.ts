import { gradientBoosting, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json } from "../../../testing/index.js";
import { accuracyOf, blobs } from "./sample.js";

const sklearn = fixture(import.meta.url, "boosting");

test.each<Json>(sklearn.cases)("follows scikit-learn for $options on $table", (expected) => {
  const X = sklearn[expected.table];
  const y = expected.binary ? sklearn.y.map((label: number) => label === 0) : sklearn.y;
  const model = gradientBoosting({ ...expected.options, maxStep: null }).fit(X, y, {
    sampleWeight: sklearn.weights,
  });
  // scikit-learn keeps gradients in float32.
  expectClose(model.predictProba(X.slice(0, 40)), expected.proba, 1e-6);
});

test("reads text as it reads codes, and takes an unseen category for a missing value", () => {
  const asText = ([code, ...rest]: number[]): unknown[] => [
    Number.isNaN(code) ? null : `c${code}`,
    ...rest,
  ];
  const coded = gradientBoosting({ maxIter: 5, categoricalFeatures: [0] }).fit(
    sklearn.withCodes,
    sklearn.y,
  );
  const X = sklearn.withCodes.map(asText);
  const model = gradientBoosting({ maxIter: 5 }).fit(X, sklearn.y);
  expect(model.featureImportances[0]).toBeGreaterThan(0);
  expect(model.predictProba(X.toReversed())).toEqual(
    coded.predictProba(sklearn.withCodes.toReversed()),
  );
  expect(model.predictProba([["new", 0, 0, 0]])).toEqual(model.predictProba([[null, 0, 0, 0]]));
  expect(model.predictProba([[" C3", 0, 0, 0]])).toEqual(model.predictProba([["c3", 0, 0, 0]]));
  const { base, contributions } = model.explain([X[0]]);
  const logits = contributions.map((matrix, code) =>
    matrix.data.reduce((a, b) => a + b, base[code]),
  );
  const [first, second] = model.predictProba([X[0]]).data;
  expectClose(logits[1] - logits[0], Math.log(second / first));
});

test("splits on any of 255 categories, and keeps no rare text", () => {
  const X = Array.from({ length: 6000 }, (_, row) => ({
    name: `person ${row}`,
    shop: `shop ${row % 250}`,
  }));
  const y = X.map((_, row) => (row % 250) % 3 === 0);
  const model = gradientBoosting({ maxIter: 20 }).fit(X, y);
  expect(model.predict(X)).toEqual(y);
  expect(saveModel(model)).not.toContain("person");
});

test("stops once the held-out loss has not fallen for nIterNoChange rounds, and keeps the best", () => {
  const { X, y } = blobs(400, 3, 2, 0, 6);
  const model = gradientBoosting({ earlyStopping: true, nIterNoChange: 4, tol: 0 }).fit(X, y);
  const losses = model.validationLosses;
  expect(model.nIter).toBeLessThan(100);
  expect(losses).toHaveLength(1 + model.nIter + 4);
  expectClose(losses[0], Math.LN2);
  expect(losses[model.nIter]).toBe(Math.min(...losses));
  const short = gradientBoosting({ earlyStopping: true, maxIter: model.nIter }).fit(X, y);
  expect(model.predictProba(X)).toEqual(short.predictProba(X));
  expect(model.featureImportances).toEqual(short.featureImportances);
  expect(gradientBoosting({ maxIter: 3 }).fit(X, y).validationLosses).toEqual([]);
});

test("subsample and maxFeatures follow the seed, and still learn", () => {
  const { X, y } = blobs(600, 9, 3, 0, 2);
  const query = blobs(300, 9, 3, 1, 2);
  for (const options of [{ subsample: 0.5 }, { maxFeatures: 2 }]) {
    const [first, second] = [0, 1].map((seed) =>
      gradientBoosting({ ...options, maxIter: 40, seed }).fit(X, y),
    );
    expect(first.predictProba(X)).not.toEqual(second.predictProba(X));
    expect(accuracyOf(first.predict(query.X), query.y)).toBeGreaterThan(0.9);
  }
});

test("importances go to the columns that carry the label", () => {
  const { X } = blobs(500, 13, 1);
  const { featureImportances } = gradientBoosting({ maxIter: 10 }).fit(
    X,
    X.map((row) => row[11] > 3),
  );
  expect(featureImportances[11]).toBeGreaterThan(0.99);
  expectClose(
    featureImportances.reduce((a, b) => a + b),
    1,
  );
});

edgeCase("gb-saturated-probabilities", ({ input, expect: expected }) => {
  const options = { learningRate: 500, maxIter: 5, maxDepth: 1, minSamplesLeaf: 1 };
  const model = gradientBoosting(options).fit(input.X, input.y);
  expect(model.predict(input.query)).toEqual(expected.predict);
  expectClose(
    model
      .predictProba(input.query)
      .toArray()
      .map(([a, b]) => a + b),
    [1, 1],
  );
});
