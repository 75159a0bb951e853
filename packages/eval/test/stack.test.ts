import { loadWine } from "@sepal/datasets";
import {
  blend,
  brierScore,
  calibrate,
  crossValidate,
  expectedCost,
  logLoss,
  tuneThreshold,
} from "@sepal/eval";
import {
  autoPrepare,
  baseline,
  createPool,
  decisionTree,
  gaussianNB,
  kNeighbors,
  loadModel,
  logisticRegression,
  pipeline,
  randomForest,
  saveModel,
} from "@sepal/models";
import { conformanceChecks } from "@sepal/models/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";
import { shifted } from "./data.js";

const known = fixture(import.meta.url, "calibration");
const pool = createPool({ threads: 2 });
beforeAll(() => pool.start());
afterAll(() => pool.close());

const mean = (values: Float64Array): number =>
  values.reduce((sum, value) => sum + value) / values.length;

describe.each([
  ["sigmoid calibration", calibrate(gaussianNB(), { cv: 3 })],
  ["isotonic calibration", calibrate(decisionTree({ maxDepth: 3 }), { cv: 3, method: "isotonic" })],
  ["a blend", blend([gaussianNB(), kNeighbors(), decisionTree({ maxDepth: 2 })], { cv: 3 })],
])("%s", (_, spec) => {
  for (const { name, run } of conformanceChecks(spec, { pool })) test(name, run);
});

describe("calibrate", () => {
  test.each<Json>(known.cases)(
    "gives scikit-learn's probabilities by $method",
    ({ method, data, expected }) => {
      const { X, y, query } = known[data];
      const model = calibrate(logisticRegression({ C: 0.01, tol: 1e-12 }), { method }).fit(X, y);
      expectClose(model.predictProba(query), expected, 1e-5);
    },
  );

  const [rare, later] = [shifted(1500, 3, 150, 1), shifted(3000, 3, 300, 1, 1)];

  test.each(["sigmoid", "isotonic"] as const)("undoes class weights by %s", (method) => {
    const balanced = logisticRegression({ classWeight: "balanced" });
    expect(mean(balanced.fit(rare.X, rare.y).predictProba(later.X).column(1))).toBeGreaterThan(
      0.35,
    );
    const probabilities = calibrate(balanced, { method }).fit(rare.X, rare.y).predictProba(later.X);
    expect(Math.abs(mean(probabilities.column(1)) - 0.1)).toBeLessThan(0.02);
  });

  test.each(["temperature", "sigmoid", "isotonic"] as const)(
    "takes away a tree's false certainty by %s",
    (method) => {
      const [raw, mended] = [decisionTree(), calibrate(decisionTree(), { method })].map((spec) =>
        spec.fit(rare.X, rare.y).predictProba(later.X),
      );
      expect(logLoss()(later.y, mended)).toBeLessThan(0.5);
      expect(brierScore()(later.y, mended)).toBeLessThan(brierScore()(later.y, raw));
    },
  );

  test("a temperature does not make it certain where no row happened to be wrong", () => {
    const X = Array.from({ length: 20 }, (_, row) => [row < 10 ? row / 10 : 2 + row / 10]);
    const y = X.map((_, row) => Number(row >= 10));
    const model = calibrate(logisticRegression(), { method: "temperature" }).fit(X, y);
    expect(model.predictProba([[3]]).get(0, 0)).toBeGreaterThan(0.01);
  });
});

describe("blend", () => {
  const { X, y } = loadWine().xy("cultivar");
  const members = [
    baseline(),
    pipeline(autoPrepare({ standardize: true }), logisticRegression()),
    randomForest({ nEstimators: 10 }),
  ];

  test("gives a useless member no weight, and keeps each fold's model of the others", () => {
    const model = blend(members).fit(X, y);
    expect(model.weights[0]).toBe(0);
    expect(model.members.map(({ models }) => models.length)).toEqual(
      model.weights.filter(Boolean).map(() => 5),
    );
  });

  test("beats its average member on new rows", async () => {
    const metrics = { loss: logLoss() };
    const [mixed, ...alone] = await Promise.all(
      [blend(members.slice(1)), ...members.slice(1)].map((spec) =>
        crossValidate(spec, X, y, { metrics }),
      ),
    );
    expect(mixed.pooled.loss).toBeLessThan((alone[0].pooled.loss + alone[1].pooled.loss) / 2);
  });

  test("predicts, explains and saves a class that some folds lack", () => {
    const labels = y.with(0, "odd" as never);
    const model = loadModel(saveModel(blend([gaussianNB(), kNeighbors()]).fit(X, labels)));
    const rows = X.take([0, 100]);
    const { base, contributions } = model.explain(rows);
    const rebuilt = [0, 1].map((row) =>
      contributions.map((matrix, code) =>
        matrix.row(row).reduce((sum, share) => sum + share, base[code]),
      ),
    );
    expect(model.classes).toHaveLength(4);
    expectClose(rebuilt, model.predictProba(rows));
  });

  test("names the member that cannot be fitted", () => {
    expect(() =>
      blend([decisionTree(), gaussianNB()]).fit(
        X.toRecords().map((row) => ({ ...row, ash: null })),
        y,
      ),
    ).toThrow(/In member 2: gaussianNB/);
  });
});

describe("expectedCost", () => {
  test("is the mean cost of a row", () => {
    expect(expectedCost({ miss: 100, falseAlarm: 5 })([1, 1, 0, 0, 0], [0, 1, 1, 1, 0])).toBe(22);
  });

  test("leads tuneThreshold to where a flag pays for itself", () => {
    const { X, y } = shifted(6000, 1, 1200, 1.5);
    const metric = expectedCost({ miss: 9, falseAlarm: 1 });
    expect(
      Math.abs(tuneThreshold(logisticRegression(), { metric }).fit(X, y).threshold - 0.1),
    ).toBeLessThan(0.04);
  });
});
