import { adaBoost, decisionTree, gaussianNB } from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json } from "../../../testing/index.js";

const sklearn = fixture(import.meta.url, "trees");
const cases = [...sklearn.adaBoost, ...fixture(import.meta.url, "samme-r").adaBoost];

test.each<Json>(cases)("follows scikit-learn over a $member with $options", (expected) => {
  const estimator = expected.member === "gaussianNB" ? gaussianNB() : null;
  const y = expected.binary ? sklearn.y.map((label: number) => label === 0) : sklearn.y;
  const sampleWeight = expected.weighted ? sklearn.weights : undefined;
  const model = adaBoost({ ...expected.options, estimator }).fit(sklearn.X, y, { sampleWeight });
  expectClose(model.estimatorErrors, expected.errors);
  expectClose(model.estimatorWeights, expected.weights);
  expectClose(model.predictProba(sklearn.query), expected.proba);
  if (expected.importances) expectClose(model.featureImportances, expected.importances);
  else expect(model.featureImportances).toBeNull();
});

test("stops at a perfect member", () => {
  expect(adaBoost({ estimator: decisionTree() }).fit(sklearn.X, sklearn.y).estimatorErrors).toEqual(
    [0],
  );
});

test("favours no class, and says so, where no member beats chance", () => {
  const model = adaBoost().fit([[1], [1], [1], [1]], ["a", "b", "a", "b"]);
  expectClose(model.predictProba([[1]]), [[0.5, 0.5]]);
  expect(model.warnings).toEqual([expect.stringContaining("no better than chance")]);
});

edgeCase("adaboost-weight-overflow", ({ input, expect: expected }) => {
  const model = adaBoost({ learningRate: 500, nEstimators: 20 }).fit(input.X, input.y);
  expect(model.predict(input.query)).toEqual(expected.predict);
  expectClose(model.predictProba(input.query), expected.proba);
  expect(model.estimators).toHaveLength(expected.nEstimatorsFitted);
  expect(model.warnings).toEqual([expect.stringContaining(expected.warning)]);
});
