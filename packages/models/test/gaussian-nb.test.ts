import { autoPrepare, gaussianNB, loadModel, pipeline, saveModel } from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json } from "../../../testing/index.js";
import { accuracyOf, times } from "./sample.js";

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

test("is not drowned by a date, nor, once standardised, by a huge scale", () => {
  const rows = times(400, (row) => ({
    x: (row % 100) / 100,
    when: new Date(1.6e12 + ((row * 37) % 900) * 864e5),
    turnover: ((row * 53) % 101) * 1e9,
  }));
  const labels = rows.map(({ x }) => x >= 0.5);
  const dated = rows.map(({ x, when }) => ({ x, when }));
  expect(accuracyOf(gaussianNB().fit(dated, labels).predict(dated), labels)).toBeGreaterThan(0.95);
  expect(gaussianNB().fit(rows, labels).warnings).toEqual([
    expect.stringContaining("hardly use column 'x'"),
  ]);
  const prepared = pipeline(autoPrepare({ standardize: true }), gaussianNB()).fit(rows, labels);
  expect(accuracyOf(prepared.predict(rows), labels)).toBeGreaterThan(0.95);
});

test("gives a boolean a probability in each class, so that one it never had is no veto", () => {
  // True in 0 of 4 and 2 of 4, each shrunk towards 1 in 4 by two rows: 1/12 and 5/12.
  const flags = times(8, (row) => [row >= 6]);
  const model = gaussianNB().fit(flags, [0, 0, 0, 0, 1, 1, 1, 1]);
  expectClose(model.predictProba([[true], [false]]), [
    [1 / 6, 5 / 6],
    [11 / 18, 7 / 18],
  ]);
  expect(loadModel<typeof model>(saveModel(model)).predictProba(flags)).toEqual(
    model.predictProba(flags),
  );
  expectClose(model.explain([[true]]).contributions[1], [[Math.log(5)]]);
});
