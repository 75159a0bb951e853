import { loadDigits } from "@sepal/datasets";
import {
  createPool,
  extraTrees,
  extraTreesRegressor,
  type ForestDetails,
  randomForest,
  randomForestRegressor,
  saveModel,
} from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fixture } from "../../../testing/index.js";
import { accuracyOf, blobs } from "./sample.js";

const sklearn = fixture(import.meta.url, "trees");
const SEEDS = [0, 1, 2, 3, 4, 5, 6, 7];
const OPTIONS = { nEstimators: 40, bootstrap: true, oobScore: true };

function expectSameMean(ours: number[], mean: number, std: number): void {
  const standardError = std * Math.sqrt(1 / SEEDS.length + 1 / 30);
  const difference = ours.reduce((a, b) => a + b) / ours.length - mean;
  expect(Math.abs(difference)).toBeLessThanOrEqual(4 * standardError);
}

function expectSameDistribution(kind: string, fits: ForestDetails[], scores: number[]): void {
  const { score, oobScore, importances } = sklearn.forests[kind];
  expectSameMean(scores, score.mean, score.std);
  expectSameMean(
    fits.map((fit) => fit.oobScore as number),
    oobScore.mean,
    oobScore.std,
  );
  importances.mean.forEach((mean: number, col: number) => {
    // A pixel that is almost never set has too skewed a distribution for this comparison.
    if (mean < 0.001) return;
    expectSameMean(
      fits.map((fit) => fit.featureImportances[col]),
      mean,
      importances.std[col],
    );
  });
}

test.each([randomForest, extraTrees])("$kind matches scikit-learn in distribution", (factory) => {
  const { X: table, y } = loadDigits().xy("digit");
  const X = table.toMatrix().toArray();
  const fits = SEEDS.map((seed) =>
    factory({ ...OPTIONS, seed }).fit(X.slice(0, 1200), y.slice(0, 1200)),
  );
  const scores = fits.map((fit) => accuracyOf(fit.predict(X.slice(1200)), y.slice(1200)));
  expectSameDistribution(factory.kind, fits, scores);
});

test.each([randomForestRegressor, extraTreesRegressor])(
  "$kind matches scikit-learn in distribution",
  (factory) => {
    const { X, values }: { X: number[][]; values: number[] } = sklearn;
    const fits = SEEDS.map((seed) =>
      factory({ ...OPTIONS, seed }).fit(X.slice(0, 300), values.slice(0, 300)),
    );
    const truth = values.slice(300);
    const mean = truth.reduce((a, b) => a + b) / truth.length;
    const errorOf = (predicted: number[]): number =>
      truth.reduce((sum, value, row) => sum + (value - predicted[row]) ** 2, 0);
    const scores = fits.map(
      (fit) => 1 - errorOf(fit.predict(X.slice(300))) / errorOf(truth.map(() => mean)),
    );
    expectSameDistribution(factory.kind, fits, scores);
  },
);

test("another seed gives another forest", () => {
  const { X, y } = blobs(100, 4, 2, 0, 3);
  const [first, second] = [0, 1].map((seed) => randomForest({ nEstimators: 3, seed }).fit(X, y));
  expect(first.predictProba(X)).not.toEqual(second.predictProba(X));
});

test("is the same on a pool when its columns are ranked there too", async () => {
  const { X, y } = blobs(10_000, 11, 3, 0, 3);
  const spec = randomForest({ nEstimators: 3, oobScore: true });
  const pool = createPool({ threads: 2 });
  await pool.start();
  expect(saveModel(await spec.fitAsync(X, y, { pool }))).toBe(saveModel(spec.fit(X, y)));
  await pool.close();
});

test("more large models than stay packed still predict in turn", () => {
  const { X, y } = blobs(1500, 4, 2, 0, 6);
  const models = Array.from({ length: 20 }, (_, seed) =>
    extraTrees({ nEstimators: 2, seed }).fit(X, y),
  );
  for (const model of [...models, ...models]) expect(model.predict(X)).toEqual(y);
});

test("maxSamples bounds what each tree sees", () => {
  const { X, y } = blobs(100, 4, 2);
  const probabilities = randomForest({ nEstimators: 5, maxSamples: 1 }).fit(X, y).predictProba(X);
  expect(new Set(probabilities.column(0)).size).toBe(1);
});

test("oobScore leaves out rows that every tree drew, and says so", () => {
  const { X, y } = blobs(100, 4, 2, 0, 0.1);
  const model = randomForest({ nEstimators: 1, oobScore: true }).fit(X, y);
  expect(model.oobScore).toBe(1);
  expect(model.warnings).toEqual([expect.stringMatching(/Every tree drew \d+ of the rows/)]);
  expect(() => extraTrees({ oobScore: true })).toThrow(
    "extraTrees: the `oobScore` option needs the `bootstrap` option to be true.",
  );
});

edgeCase("forest-mostly-constant-columns", ({ input, expect: expected }) => {
  const model = randomForest({ nEstimators: 10, maxFeatures: 1, bootstrap: false }).fit(
    input.X,
    input.y,
  );
  expect(model.predict(input.query)).toEqual(expected.predict);
  expectClose(model.predictProba(input.query), expected.proba);
});
