import { gaussianNB } from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json } from "../../../testing/index.js";

const { X, y, weights, query, bayes } = fixture(import.meta.url, "simple-models");

test.each<Json>(bayes)("is scikit-learn's model for $options, weighted: $weighted", (expected) => {
  const model = gaussianNB(expected.options).fit(X, y, {
    sampleWeight: expected.weighted ? weights : undefined,
  });
  expectClose(
    [model.priors, model.means, model.variances],
    [expected.priors, expected.means, expected.variances],
  );
  expectClose(model.predictProba(query), expected.proba);
});

test("a large offset does not change the variances", () => {
  const shifted = X.map((row: number[]) => row.map((value) => value + 2 ** 40));
  expectClose(gaussianNB().fit(shifted, y).variances, bayes[0].variances);
});

test("refuses priors that do not fit", () => {
  expect(() => gaussianNB({ priors: [0.5, 0.6] })).toThrow(/sum to 1.*not \[0.5, 0.6\]/);
  expect(() => gaussianNB({ priors: [0.5, 0.5] }).fit(X, y)).toThrow(
    /each of the classes \[0, 1, 2\]/,
  );
});

for (const id of [
  "gnb-constant-within-class",
  "gnb-all-constant",
  "gnb-smoothing-follows-widest-column",
]) {
  edgeCase(id, ({ input, expect: expected }) => {
    const model = gaussianNB().fit(input.X, input.y);
    expect([model.classes, model.predict(input.query)]).toEqual([
      expected.classes,
      expected.predict,
    ]);
    expectClose(model.predictProba(input.query), expected.proba);
  });
}

test("keeps its variances when the first row is an outlier of little weight", () => {
  const model = gaussianNB({ varSmoothing: 0 }).fit([[1e9], [1], [3]], [0, 0, 0], {
    sampleWeight: [1e-30, 1, 1],
  });
  expectClose(model.variances, [[1]]);
});

test("is not swayed by a column that was constant in training", () => {
  const model = gaussianNB().fit(
    X.map((row: number[]) => [...row, 5]),
    y,
  );
  expectClose(
    model.predictProba(query.map((row: number[]) => [...row, 1e9])),
    gaussianNB().fit(X, y).predictProba(query),
  );
});

test("names a column whose squares overflow", () => {
  expect(() => gaussianNB().fit([[1e200], [-1e200]], [0, 0])).toThrow(
    /column index 0 are too large/,
  );
});
