import { type MLPRegressorOptions, mlpRegressor } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";

const { X, y, weights, query, cases } = fixture(import.meta.url, "mlp-regressor");
const LOSSES = ["squaredError", "poisson"] as const;
const SMALL: MLPRegressorOptions = { hiddenLayerSizes: [8], maxIter: 30, learningRateInit: 0.02 };

test.each<Json>(cases)("follows scikit-learn on the scaled target, with $title", (sklearn) => {
  const model = mlpRegressor(sklearn.options).fit(
    X,
    y,
    sklearn.weighted ? { sampleWeight: weights } : {},
  );
  expectClose(model.lossCurve, sklearn.lossCurve);
  expectClose(model.predict(query.slice(0, 5)), sklearn.predicted);
});

test.each([
  [1e-200, 0],
  [1e-9, 0],
  [1e12, 0],
  [1e200, 0],
  [1e-3, 1e9],
])("fits a target times %d plus %d as it fits the target", (scale, offset) => {
  const spec = mlpRegressor({ maxIter: 20 });
  const moved = spec.fit(
    X,
    y.map((value: number) => value * scale + offset),
  );
  const restored = moved.predict(query).map((value) => (value - offset) / scale);
  expectClose(restored, spec.fit(X, y).predict(query), 1e-4);
});

test.each(LOSSES)("with %s, another model's layers carry on where it ended", (loss) => {
  const first = mlpRegressor({ ...SMALL, loss }).fit(X, y);
  const options = { ...SMALL, loss, learningRateInit: 1e-300, initialWeights: first.layers };
  expectClose(mlpRegressor(options).fit(X, y).predict(query), first.predict(query));
});

test.each(LOSSES)("with %s, early stopping keeps the epoch with the best held-out R²", (loss) => {
  const options = { ...SMALL, loss, earlyStopping: true, validationFraction: 0.3, maxIter: 500 };
  const { validationScores: scores, layers, converged } = mlpRegressor(options).fit(X, y);
  const best = Math.max(...scores);
  expect([best > 0.5, best < 1, converged]).toEqual([true, true, true]);
  expect(mlpRegressor({ ...options, maxIter: scores.indexOf(best) + 1 }).fit(X, y).layers).toEqual(
    layers,
  );
});

test("the Poisson loss refuses a negative target, and one that is all 0", () => {
  const spec = mlpRegressor({ loss: "poisson" });
  expect(() => spec.fit(X, y.with(4, -2))).toThrow(/y has -2 at row index 4/);
  expect(() =>
    spec.fit(
      X,
      y.map(() => 0),
    ),
  ).toThrow(/all are 0/);
});
