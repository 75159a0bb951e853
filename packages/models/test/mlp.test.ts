import { loadIris } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import {
  affine,
  type FittedLayer,
  loadModel,
  type MLPOptions,
  mlp,
  pipeline,
  saveModel,
} from "@sepal/models";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, fixture, type Json, reference } from "../../../testing/index.js";
import { accuracyOf, blobs } from "./sample.js";

const { data, cases } = fixture(import.meta.url, "mlp");
const { X, y } = blobs(90, 4, 3);
const PLAIN_DESCENT = { solver: "sgd", batchSize: "full", momentum: 0, shuffle: false } as const;

test.each<Json>(cases)("follows scikit-learn's loss curve for a seed, with $title", (sklearn) => {
  const { X, y, weights, query } = data[sklearn.classes];
  const model = mlp(sklearn.options).fit(X, y, sklearn.weighted ? { sampleWeight: weights } : {});
  expectClose(model.lossCurve, sklearn.lossCurve);
  expectClose(model.predictProba(query.slice(0, 5)), sklearn.proba);
});

test("follows the Iris study's reference run", () => {
  const { rowOrder, startWeights, summedLossBeforeEpoch, testPredictions } = reference("iris");
  const iris = loadIris().xy("species");
  const rows = rowOrder.map((row: number) => iris.X.columns.map(({ values }) => values[row]));
  const labels: string[] = rowOrder.map((row: number) => iris.y[row]);
  const network = mlp({
    ...PLAIN_DESCENT,
    hiddenLayerSizes: [8],
    activation: "logistic",
    output: "sigmoid",
    targetSmoothing: 0.02,
    alpha: 0,
    learningRateInit: 0.1,
    maxIter: 5000,
    nIterNoChange: null,
    initialWeights: [{ weights: startWeights.hidden }, { weights: startWeights.output }],
  });
  const model = pipeline(affine({ scale: 0.99 / 8, offset: 0.01 }), network).fit(
    rows.slice(0, 112),
    labels.slice(0, 112),
  );
  const { lossCurve } = model.final;
  expectClose(
    Object.keys(summedLossBeforeEpoch).map((epoch) => lossCurve[Number(epoch)] * 112),
    Object.values(summedLossBeforeEpoch),
  );
  expect(model.predict(rows.slice(112))).toEqual(
    testPredictions.map((code: number) => model.classes[code]),
  );
  expect(model.warnings).toEqual([]);
});

describe.each(["relu", "tanh", "logistic", "identity"] as const)("with %s units", (activation) => {
  test.each([
    ["softmax", 3],
    ["softmax", 2],
    ["sigmoid", 3],
    ["sigmoid", 2],
  ] as const)("the gradient of %s over %i classes is the loss's slope", (output, classes) => {
    // More rows than one block takes, and a last panel that is not full.
    const sample = blobs(261, 3, classes);
    const sampleWeight = sample.y.map((_, row) => 1 + (row % 5));
    const options = { activation, output, alpha: 2, targetSmoothing: 0.1, maxIter: 1 };
    const stepFrom = (initialWeights: FittedLayer[] | null) =>
      mlp({
        ...PLAIN_DESCENT,
        ...options,
        hiddenLayerSizes: [5, 2],
        learningRateInit: 1,
        initialWeights,
      }).fit(sample.X, sample.y, { sampleWeight });
    const arraysOf = (layers: FittedLayer[]): number[][] =>
      layers.flatMap(({ weights, biases }) => [...weights, biases]);

    const start = stepFrom(null).layers;
    const after = arraysOf(stepFrom(start).layers);
    arraysOf(start).forEach((values, array) => {
      values.forEach((value, at) => {
        const [low, high] = [value - 1e-6, value + 1e-6, value].map((moved) => {
          values[at] = moved;
          return stepFrom(start).lossCurve[0];
        });
        expectClose(value - after[array][at], (high - low) / 2e-6, 1e-7);
      });
    });
  });
});

test.each([
  ["logistic", (z: number): number => 1 / (1 + Math.exp(-z))],
  ["tanh", Math.tanh],
] as const)(
  "%s and the loss are right to rounding, near 0 and far from it",
  (activation, exact) => {
    const random = new Random(0);
    for (let trial = 0; trial < 300; trial++) {
      const z = random.normal() * 10 ** random.uniform(-3, 3);
      const { lossCurve } = mlp({
        hiddenLayerSizes: [1],
        activation,
        alpha: 0,
        maxIter: 1,
        initialWeights: [{ weights: [[1]] }, { weights: [[3]] }],
      }).fit([[z], [z]], [0, 1]);
      const logit = 3 * exact(z);
      expectClose(lossCurve[0], Math.log1p(Math.exp(logit)) - logit / 2, 2e-15);
    }
  },
);

test("normal start weights are drawn unit by unit, with biases of 0", () => {
  const random = new Random(4);
  const options = { hiddenLayerSizes: [2], learningRateInit: 1e-300, maxIter: 1, seed: 4 };
  const [{ weights, biases }] = mlp({ ...options, weightInit: "normal" }).fit(X, y).layers;
  expect(weights).toEqual([0, 1].map(() => X[0].map(() => random.normal())));
  expectClose(biases, [0, 0]);
});

test("a row of weight 0 is as if left out, even alone in a batch", () => {
  const spec = mlp({ hiddenLayerSizes: [3], batchSize: 1, maxIter: 3 });
  const sampleWeight = y.map((_, row) => Number(row >= 10));
  expect(spec.fit(X, y, { sampleWeight }).layers).toEqual(
    spec.fit(X.slice(10), y.slice(10)).layers,
  );
});

test("class weights act as sample weights do", () => {
  const sampleWeight = y.map((label) => (label === 1 ? 4 : 1));
  expect(mlp({ maxIter: 3, classWeight: { 1: 4 } }).fit(X, y).layers).toEqual(
    mlp({ maxIter: 3 }).fit(X, y, { sampleWeight }).layers,
  );
});

test("early stopping ends when held-out accuracy stalls, and keeps the best epoch", () => {
  const noisy = blobs(300, 4, 3, 1, 2);
  const options = { earlyStopping: true, validationFraction: 0.2, learningRateInit: 0.002 };
  const model = mlp(options).fit(noisy.X, noisy.y);
  const scores = model.validationScores;
  const bestEpoch = scores.indexOf(Math.max(...scores)) + 1;
  expect([model.nIter, model.converged]).toEqual([bestEpoch + 11, true]);
  expectClose(
    scores.map((score) => score * 60),
    scores.map((score) => Math.round(score * 60)),
  );
  expect(mlp({ ...options, maxIter: bestEpoch }).fit(noisy.X, noisy.y).layers).toEqual(
    model.layers,
  );
});

test("lbfgs learns exclusive or, with a loss that only falls", () => {
  const corners = [0, 1, 2, 3].map((code) => [code & 1, code >> 1]);
  const labels = corners.map(([a, b]) => a !== b);
  const model = mlp({ solver: "lbfgs", activation: "tanh" }).fit(corners, labels);
  expect(model.predict(corners)).toEqual(labels);
  expect(model.lossCurve).toEqual(model.lossCurve.toSorted((a, b) => b - a));
  expect(model.converged).toBe(true);
});

test("layers wider than the kernel's panels learn", () => {
  const wide = blobs(30, 300, 3);
  const model = mlp({ hiddenLayerSizes: [270, 261], maxIter: 10 }).fit(wide.X, wide.y);
  expect(accuracyOf(model.predict(wide.X), wide.y)).toBe(1);
});

test("fits that take turns do not disturb each other", async () => {
  const specs = [1, 2].map((seed) => mlp({ seed, maxIter: 20 }));
  const together = await Promise.all(specs.map((spec) => spec.fitAsync(X, y)));
  expect(together.map(({ layers }) => layers)).toEqual(specs.map((spec) => spec.fit(X, y).layers));
});

test.each(["softmax", "sigmoid"] as const)("one class has probability 1 with %s", (output) => {
  const model = mlp({ output, maxIter: 2 }).fit([[1], [2]], ["a", "a"]);
  expect(model.predictProba([[5]]).toArray()).toEqual([[1]]);
});

test.each(["adam", "lbfgs"] as const)("%s warns when it runs out of iterations", (solver) => {
  const model = mlp({ solver, maxIter: 2 }).fit(X, y);
  expect([model.converged, model.nIter]).toEqual([false, 2]);
  expect(model.warnings).toEqual([expect.stringMatching(/did not converge within maxIter \(2\)/)]);
});

test("warns when columns of dollars leave it stalled at a loss worse than guessing", () => {
  const dollars = blobs(90, 4, 3, 0, 10).X.map((row) => row.map((value) => value * 1e6));
  const model = mlp({ maxIter: 2000 }).fit(dollars, y);
  expect(model.warnings).toEqual([expect.stringMatching(/worse than guessing.*standardScaler/)]);
});

test.each<[MLPOptions, RegExp]>([
  [
    { solver: "sgd", learningRateInit: 1e200 },
    /diverged: by epoch 2.*Lower the `learningRateInit` option.*standardScaler/,
  ],
  [{ solver: "sgd", learningRateInit: 1e3 }, /diverged.*standardScaler/],
  [{ hiddenLayerSizes: [0] }, /hiddenLayerSizes must be an array, each item a whole number/],
  [{ hiddenLayerSizes: [1e5, 1e5] }, /network has 10,000,900,003 cells/],
  [{ beta1: 1 }, /beta1 must be a number from 0 to below 1, not 1/],
  [{ initialWeights: [{ weights: [[1]] }] }, /initialWeights must have 2 layers/],
  [{ initialWeights: [{ weights: [[Number.NaN]] }] }, /a row of finite weights for each unit/],
  [{ hiddenLayerSizes: [], initialWeights: [{ weights: [[1]] }] }, /\[0\] must have 3x4 weights/],
  [{ earlyStopping: true, validationFraction: 0.001 }, /2 or more rows to validate on/],
  [{ earlyStopping: true, solver: "lbfgs" }, /earlyStopping needs solver 'adam' or 'sgd'/],
])("refuses %j", (options, message) => {
  expect(() => mlp(options).fit(X, y)).toThrow(message);
});

edgeCase("mlp-save-load", ({ params, input, expect: expected }) => {
  const model = mlp({
    hiddenLayerSizes: params.hidden_layer_sizes,
    activation: params.activation,
    learningRateInit: params.learning_rate_init,
    maxIter: params.max_iter,
  }).fit(input.X, input.y);
  const loaded = loadModel(saveModel(model));
  expect(loaded.classes).toEqual(expected.classes);
  expect(loaded.predict(input.query)).toEqual(expected.predict);
  expect(loaded.predictProba(input.query)).toEqual(model.predictProba(input.query));
});
