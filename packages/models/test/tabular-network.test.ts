import { Random } from "@sepal/linalg";
import { type Estimator, saveModel, tabularNetwork, tabularNetworkRegressor } from "@sepal/models";
import { runSync, toTrainingSet } from "@sepal/models/internal";
import { expect, test } from "vitest";
import type { Json } from "../../../testing/index.js";
import { train } from "../dist/contract/estimator.js";

/** A wave, a product, an indicator, a column of noise and a constant. */
function sample(rows: number, seed: number): { X: number[][]; y: number[] } {
  const random = new Random(seed);
  const number = (): number => random.uniform(-2, 2);
  const X = Array.from({ length: rows }, () => [
    number(),
    random.integer(2),
    number(),
    number(),
    5,
    number(),
  ]);
  return { X, y: X.map(([a, on, b, c]) => Math.sin(3 * a) + on + (b * c) / 2) };
}

function rmse(predicted: ArrayLike<number>, truth: readonly number[]): number {
  const squares = truth.reduce((sum, value, row) => sum + (value - predicted[row]) ** 2, 0);
  return Math.sqrt(squares / truth.length);
}

const { X, y } = sample(600, 0);
const other = sample(201, 1);
const QUICK = { hiddenLayerSizes: [12], earlyStopping: false, maxIter: 10 };

const TASKS = [
  {
    name: "two classes",
    factory: tabularNetwork,
    targetOf: (value: number) => Number(value > 0.5),
  },
  {
    name: "three classes",
    factory: tabularNetwork,
    targetOf: (value: number) => Number(value > 0) + Number(value > 1),
  },
  {
    name: "numbers",
    factory: tabularNetworkRegressor,
    targetOf: (value: number) => Math.max(-1, Math.min(2, value)),
  },
];

function outputsOf(model: Json, rows: number[][]): number[] {
  return model.classes ? [...model.predictProba(rows).data] : [...model.predict(rows)];
}

test("learns waves and products, with its defaults", () => {
  // The target's own standard deviation is 1.1.
  expect(rmse(tabularNetworkRegressor().fit(X, y).predict(other.X), other.y)).toBeLessThan(0.25);
});

test.each<Json>(TASKS)(
  "$name: the best epoch is the model that so many epochs give",
  ({ factory, targetOf }) => {
    const spec: Estimator = factory({ hiddenLayerSizes: [12], nIterNoChange: 2 });
    const [few, targets] = [X.slice(0, 100), y.slice(0, 100).map(targetOf)];
    const validation = toTrainingSet(spec.task, other.X, other.y.map(targetOf));
    const stopped: Json = runSync(
      train(spec, { ...toTrainingSet(spec.task, few, targets), validation }),
    );
    const heldOut: Json = spec.fit(few, targets);
    for (const model of [stopped, heldOut]) {
      const losses = model.validationLosses;
      expect(losses.indexOf(Math.min(...losses)) + 1).toBe(model.nIter);
      expect(losses.length).toBeLessThan(100);
      const fixed = factory({ ...QUICK, maxIter: model.nIter }).fit(few, targets);
      expect(outputsOf(fixed, other.X)).toEqual(outputsOf(model, other.X));
    }
  },
);

test.each([1, 2, 3, 4])("predicts as it trained, with %i numbers for a column", (embeddingSize) => {
  const spec = tabularNetwork({ hiddenLayerSizes: [11, 5], embeddingSize, maxIter: 8 });
  const [labels, otherLabels] = [y, other.y].map((values) => values.map(TASKS[1].targetOf));
  const sampleWeight = otherLabels.map((_, row) => row % 4);
  const validation = toTrainingSet(spec.task, other.X, otherLabels, { sampleWeight });
  const model: Json = runSync(train(spec, { ...toTrainingSet(spec.task, X, labels), validation }));
  const probabilities = model.predictProba(other.X);
  const sum = sampleWeight.reduce(
    (total, weight, row) => total - weight * Math.log(probabilities.get(row, otherLabels[row])),
    0,
  );
  const loss = sum / sampleWeight.reduce((total, weight) => total + weight);
  expect(loss).toBeCloseTo(model.validationLosses[model.nIter - 1], 3);
});

test("is indifferent to the units of columns, target and weights", () => {
  const weights = y.map((_, row) => 1 + (row % 3));
  const fit = (unit: number): number[] => {
    const scaled = (rows: number[][]): number[][] =>
      rows.map((row) => row.map((cell) => cell * unit));
    const sampleWeight = weights.map((weight) => weight * unit);
    const model = tabularNetworkRegressor(QUICK).fit(
      scaled(X),
      y.map((value) => value * unit),
      { sampleWeight },
    );
    return model.predict(scaled(other.X)).map((value) => value / unit);
  };
  expect(fit(2 ** 600)).toEqual(fit(1));
  expect(fit(2 ** -600)).toEqual(fit(1));
});

test("an outlier in training does not flatten its column", () => {
  const spoilt = X.map((row, index) =>
    index < 2 ? [(-1) ** index * Number.MAX_VALUE, ...row.slice(1)] : row,
  );
  expect(rmse(tabularNetworkRegressor().fit(spoilt, y).predict(other.X), other.y)).toBeLessThan(
    0.3,
  );
});

test("far beyond the training data, predictions level off within the target's range", () => {
  const model = tabularNetworkRegressor(QUICK).fit(X, y);
  const [far, farther] = model.predict([Array(6).fill(100), Array(6).fill(1e300)]);
  expect(farther).toBe(far);
  expect(far).toBeGreaterThanOrEqual(Math.min(...y));
  expect(far).toBeLessThanOrEqual(Math.max(...y));
});

test("weights set the odds where the columns say nothing", () => {
  const labels = X.map((_, row) => row % 2);
  const model = tabularNetwork(QUICK).fit(
    X.map(() => [1]),
    labels,
    { sampleWeight: labels.map((label) => 1 + 3 * label) },
  );
  expect(model.predictProba([[1]]).get(0, 1)).toBeCloseTo(0.8, 1);
});

test("learns from 300 indicators, and saves in under 100 KB", () => {
  const codes = Array.from({ length: 1500 }, (_, row) => row % 300);
  const wide = codes.map((code) => Array.from({ length: 300 }, (_, col) => Number(col === code)));
  const labels = codes.map((code) => code % 3);
  const model = tabularNetwork({ earlyStopping: false, maxIter: 10 }).fit(wide, labels);
  expect(model.predict(wide)).toEqual(labels);
  expect(saveModel(model).length).toBeLessThan(100_000);
});

test("fits five rows with its defaults", () => {
  const model = tabularNetwork().fit(X.slice(0, 5), [0, 1, 0, 1, 0]);
  expect(outputsOf(model, other.X).every(Number.isFinite)).toBe(true);
});
