import { Random } from "@sepal/linalg";
import { type GradientBoostingRegressorOptions, gradientBoostingRegressor } from "@sepal/models";
import { runSync, toTrainingSet } from "@sepal/models/internal";
import { describe, expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";
import { train } from "../dist/contract/estimator.js";

const sklearn = fixture(import.meta.url, "boosting");
const random = new Random(0);
const X = Array.from({ length: 800 }, () => [random.normal(), random.normal(), random.normal()]);
const signal = X.map(([a, b]) => 5 + Math.sin(2 * a) + Math.tanh(b));
const y = signal.map((value) => value + random.normal(0, 0.1));

function meanOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value) / values.length;
}

function distance(predicted: readonly number[], truth: readonly number[]): number {
  return meanOf(predicted.map((value, row) => Math.abs(value - truth[row])));
}

test.each<Json>(sklearn.regressions)("follows scikit-learn for $options on $table", (expected) => {
  const table = sklearn[expected.table];
  const model = gradientBoostingRegressor(expected.options).fit(table, sklearn[expected.target], {
    sampleWeight: expected.weighted ? sklearn.weights : undefined,
  });
  // scikit-learn keeps gradients in float32.
  expectClose(model.predict(table.slice(0, 40)), expected.predicted, 1e-6);
});

describe.each<GradientBoostingRegressorOptions>([
  { loss: "squaredError" },
  { loss: "absoluteError" },
  { loss: "quantile", quantile: 0.7 },
  { loss: "poisson" },
])("$loss", (options) => {
  const spec = gradientBoostingRegressor({ ...options, earlyStopping: true, maxLeafNodes: 8 });
  const model = spec.fit(X, y);
  const error = distance(model.predict(X), signal);

  test.each([
    [1e-9, 0],
    [1e12, 0],
    [1e-200, 0],
    [1e200, 0],
    [1e-3, 1e9],
  ])("fits targets times %d plus %d as well as those near 1", (scale, offset) => {
    const moved = spec.fit(
      X,
      y.map((value) => value * scale + offset),
    );
    const back = moved.predict(X).map((value) => (value - offset) / scale);
    expect(error).toBeLessThan(0.12);
    expect(distance(back, signal)).toBeLessThan(1.15 * error);
  });

  test.each([1e-6, 1e308])("is the same with every weight %d", (weight) => {
    const weighted = spec.fit(X, y, { sampleWeight: y.map(() => weight) });
    expect(weighted.predict(X)).toEqual(model.predict(X));
  });

  test("explains the value, or a rate's logarithm", () => {
    const { scale, base, contributions } = model.explain([X[0]]);
    const total = contributions[0].data.reduce((sum, part) => sum + part, base[0]);
    expect(scale).toBe(options.loss === "poisson" ? "log" : "value");
    expectClose(scale === "log" ? Math.exp(total) : total, model.predict([X[0]])[0]);
    expect(model.featureImportances[2]).toBeLessThan(0.1);
  });
});

test("fits the small targets beside a group that is 1e12 times larger", () => {
  const isLarge = X.map((_, row) => row % 20 === 0);
  const table = X.map((values, row) => [...values, Number(isLarge[row])]);
  const targets = y.map((value, row) => (isLarge[row] ? 1e12 : value));
  const model = gradientBoostingRegressor({ learningRate: 0.5 }).fit(table, targets);
  const small = model.predict(table).map((value, row) => (isLarge[row] ? signal[row] : value));
  expect(distance(small, signal)).toBeLessThan(0.12);
});

test("the absolute error ignores outliers, held out or not", () => {
  const targets = y.map((value, row) => (row % 25 === 0 ? 1e9 : value));
  const spec = gradientBoostingRegressor({ loss: "absoluteError", earlyStopping: true });
  expect(distance(spec.fit(X, targets).predict(X), signal)).toBeLessThan(0.12);
});

test("the absolute error learns a target that is mostly 0", () => {
  const targets = X.map(([a]) => (a > 0.7 ? 10 : 0));
  const model = gradientBoostingRegressor({ loss: "absoluteError" }).fit(X, targets);
  expect(distance(model.predict(X), targets)).toBeLessThan(0.1);
});

test("the Poisson loss survives a few huge counts", () => {
  const table = Array.from({ length: 20_000 }, (_, row) => [row % 1000]);
  const counts = table.map(([value]) => (value < 4 ? 1e5 : 1));
  const model = gradientBoostingRegressor({ loss: "poisson", maxIter: 150 }).fit(table, counts);
  expectClose(model.predict([[0], [500]]), [1e5, 1], 0.01);
});

test("learns all of more categories than bins", () => {
  const shops = Array.from({ length: 9000 }, (_, row) => row % 900);
  const table = shops.map((shop) => ({ shop: `shop ${shop}` }));
  const targets = shops.map((shop) => Math.sin(shop));
  const model = gradientBoostingRegressor().fit(table, targets);
  expect(distance(model.predict(table), targets)).toBeLessThan(0.02);
});

test("given validation rows, it trains on all its own and keeps the round that suits those", () => {
  const spec = gradientBoostingRegressor({ earlyStopping: true, minSamplesLeaf: 2 });
  const table = X.map((values, row) => [...values, `kind ${row % 3}`]);
  const targets = y.map((value, row) => value + (row % 3) + random.normal());
  const [own, others] = [table.slice(0, 601), table.slice(601)];
  const [ownTargets, otherTargets] = [targets.slice(0, 601), targets.slice(601)];
  const validation = toTrainingSet(spec.task, others, otherTargets);
  const data = { ...toTrainingSet(spec.task, own, ownTargets), validation };
  const model = runSync(train(spec, data)) as ReturnType<typeof spec.fit>;

  const predicted = model.predict(others);
  const squares = predicted.map((value, row) => (value - otherTargets[row]) ** 2);
  expectClose(Math.min(...model.validationLosses), Math.sqrt(meanOf(squares)));
  const asLong = gradientBoostingRegressor({ maxIter: model.nIter, minSamplesLeaf: 2 });
  expect(predicted).toEqual(asLong.fit(own, ownTargets).predict(others));
});

test("a constant target is predicted as it is", () => {
  const constant = y.map(() => 0.1);
  expect(gradientBoostingRegressor().fit(X, constant).predict(X)).toEqual(constant);
});

test("refuses what its loss cannot use", () => {
  const poisson = gradientBoostingRegressor({ loss: "poisson" });
  expect(() => poisson.fit([[0], [1]], [2, -1])).toThrow("y has -1 at row index 1");
  expect(() => poisson.fit([[0], [1]], [0, 0])).toThrow("all are 0");
  expect(() => poisson.fit([[0], [1], [2]], [0, 1e308, 1e308])).toThrow("overflows");
  expect(() => gradientBoostingRegressor({ learningRate: 3 })).toThrow("must be below 2");
  expect(() => gradientBoostingRegressor({ quantile: 0.9 })).toThrow('the loss "quantile"');
  expect(() => gradientBoostingRegressor({ loss: "quantile" })).toThrow('the loss "quantile"');
});
