import { type Estimator, mlp, mlpRegressor } from "@sepal/models";
import { runSync, toTrainingSet } from "@sepal/models/internal";
import { expect, test } from "vitest";
import { expectClose, type Json } from "../../../testing/index.js";
import { train } from "../dist/contract/estimator.js";
import { blobs } from "./sample.js";

const { X, y } = blobs(60, 4, 3, 0, 3);
const other = blobs(301, 4, 3, 1, 3);
const sampleWeight = other.y.map((_, row) => row % 4);
const OPTIONS = { hiddenLayerSizes: [30], learningRateInit: 0.02, batchSize: 16, alpha: 0.1 };

function fitWithValidation(spec: Estimator): Json {
  const validation = toTrainingSet(spec.task, other.X, other.y, { sampleWeight });
  return runSync(train(spec, { ...toTrainingSet(spec.task, X, y), validation }));
}

/** The targets are 0, 1 and 2 in turn, so their variance is 2/3. */
const ROW_LOSSES = {
  mlp: (model: Json, row: number): number =>
    -Math.log(model.predictProba([other.X[row]]).get(0, other.y[row])),
  mlpRegressor: (model: Json, row: number): number =>
    (model.predict([other.X[row]])[0] - other.y[row]) ** 2 / (2 / 3) / 2,
};

test.each<Json>([mlp, mlpRegressor])(
  "$kind trains on all rows, and keeps the epoch with the least validation loss",
  (factory) => {
    const model = fitWithValidation(factory({ ...OPTIONS, earlyStopping: true }));
    const best = Math.max(...model.validationScores);
    const bestEpoch = model.validationScores.indexOf(best) + 1;
    expect([model.converged, model.nIter > bestEpoch]).toEqual([true, true]);
    expect(model.layers).toEqual(
      factory({ ...OPTIONS, maxIter: bestEpoch, nIterNoChange: null }).fit(X, y).layers,
    );

    const lossOf = ROW_LOSSES[factory.kind as keyof typeof ROW_LOSSES];
    const sum = sampleWeight.reduce((total, weight, row) => total + weight * lossOf(model, row), 0);
    expectClose(-best, sum / sampleWeight.reduce((total, weight) => total + weight));
  },
);

test("validation rows change nothing without earlyStopping", () => {
  const spec = mlp({ ...OPTIONS, maxIter: 5 });
  expect(fitWithValidation(spec).layers).toEqual(spec.fit(X, y).layers);
});
