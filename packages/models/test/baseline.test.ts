import { baseline } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";

const sklearn = fixture(import.meta.url, "simple-models");

test.each<Json>(sklearn.baseline)("is scikit-learn's DummyClassifier for $options", (expected) => {
  const model = baseline(expected.options).fit(sklearn.X, sklearn.y, {
    sampleWeight: sklearn.weights,
  });
  expect(model.predict(sklearn.query)).toEqual(expected.predict);
  expectClose(model.predictProba(sklearn.query), expected.proba);
});

test("stratified draws each class as often as training had it", () => {
  const X = Array.from({ length: 10_000 }, (_, row) => [row, `text ${row % 7}`]);
  const y = X.map((_, row) => row % 5 === 0);
  const drawn = baseline({ strategy: "stratified" }).fit(X, y).predict(X);
  // Four standard errors.
  expectClose(drawn.filter(Boolean).length / X.length, 0.2, 0.016);
});

test("refuses a constant that is not a class", () => {
  expect(() => baseline({ strategy: "constant", constant: "1" }).fit([[0], [1]], [0, 1])).toThrow(
    "baseline: constant is '1', but the classes are 0, 1.",
  );
});

test("stratified draws from the seed and a row's texts, in any order", () => {
  const rows = Array.from({ length: 4000 }, (_, row) => ({ town: `t${row}` }));
  const draw = (seed: number, query: object[]): string[] =>
    baseline({ strategy: "stratified", seed })
      .fit(rows.slice(0, 4), ["a", "b", "b", "b"])
      .predict(query);
  expect(draw(0, rows).filter((label) => label === "a").length / rows.length).toBeCloseTo(0.25, 1);
  expect(draw(0, rows.toReversed()).toReversed()).toEqual(draw(0, rows));
  expect(draw(1, rows)).not.toEqual(draw(0, rows));
});

test("balancing classes does not overflow on huge weights", () => {
  const sampleWeight = [1e308, 1e308, 1e308];
  const model = baseline({ classWeight: "balanced" }).fit([[0], [0], [0]], [0, 0, 1], {
    sampleWeight,
  });
  expect(model.priors).toEqual([0.5, 0.5]);
});
