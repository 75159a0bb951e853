import * as sepal from "@sepal/eval";
import { baselineRegressor } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";

const { truth, predicted, weights, ...known } = fixture(import.meta.url, "regression");

describe.each([
  ["plain", undefined],
  ["weighted", weights],
])("%s, as in scikit-learn", (name, sampleWeight) => {
  test.each<Json>(known[name].scores)("%s %j", (metric, options, expected) => {
    expectClose(Reflect.get(sepal, metric)(options)(truth, predicted, { sampleWeight }), expected);
  });

  test.each<Json>(known[name].baselines)("baselineRegressor %j", (options, expected) => {
    const X = truth.map(() => [0]);
    expectClose(
      baselineRegressor(options)
        .fit(X, truth, { sampleWeight })
        .predict([[1]]),
      [expected],
    );
  });
});

test("a large offset costs r2 no digits", () => {
  const shifted = (values: number[]): number[] => values.map((value) => value + 1e9);
  expectClose(sepal.r2()(shifted(truth), shifted(predicted)), sepal.r2()(truth, predicted), 1e-7);
});

test("a score that is undefined is NaN, with the reason", () => {
  expect(sepal.r2().evaluate([3, 3], [3, 4])).toEqual({
    value: Number.NaN,
    warnings: [expect.stringMatching(/all the same/)],
  });
  expect(sepal.mape().evaluate([0, 2], [1, 2])).toEqual({
    value: Number.NaN,
    warnings: [expect.stringMatching(/is 0/)],
  });
});

test("text, missing values and unequal lengths are refused", () => {
  expect(() => sepal.mae()([1, 2], [1, "2" as never])).toThrow(/yPred has '2' at row index 1/);
  expect(() => sepal.mae()([1, Number.NaN], [1, 2])).toThrow(/yTrue has NaN at row index 1/);
  expect(() => sepal.mae()([1, 2], [1])).toThrow(/yPred has 1/);
});
