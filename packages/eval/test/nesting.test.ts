import { loadIris } from "@sepal/datasets";
import {
  accuracy,
  confidenceIntervals,
  crossValidate,
  f1,
  gridSearch,
  mae,
  permutationImportance,
  permutationTest,
  stratifiedKFold,
  tuneThreshold,
} from "@sepal/eval";
import {
  adaBoost,
  affine,
  baselineRegressor,
  createPool,
  decisionTree,
  type Executor,
  gaussianNB,
  loadModel,
  pipeline,
  saveModel,
  standardScaler,
  thresholded,
} from "@sepal/models";
import { defineTransformer, rules, withValues } from "@sepal/models/contract";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const { X, y } = loadIris().xy("species");
const cv = stratifiedKFold({ nSplits: 3, shuffle: true });
const search = gridSearch({ maxDepth: [1, 2, 3] }, decisionTree, {
  cv,
  metric: (truth, predicted) => accuracy()(truth, predicted),
});
const pool = createPool({ threads: 2 });
beforeAll(() => pool.start());
afterAll(() => pool.close());

describe.each(
  Object.entries({
    "a pipeline": pipeline(standardScaler(), search),
    thresholded: thresholded({ estimator: search, threshold: 0.3, positive: "virginica" }),
    adaBoost: adaBoost({ estimator: search, nEstimators: 2 }),
    "another search": gridSearch(
      { tree: pipeline(standardScaler(), search), bayes: gaussianNB() },
      { cv },
    ),
    "a tuned threshold in a pipeline": pipeline(
      standardScaler(),
      tuneThreshold(search, { cv, metric: f1({ positive: "virginica" }) }),
    ),
  }),
)("a search inside %s", (_, estimator) => {
  test("gives an ordinary model, which saves and loads", () => {
    const model = estimator.fit(X, y);
    expect(accuracy()(y, model.predict(X))).toBeGreaterThan(0.9);
    expect(loadModel(saveModel(model)).predictProba(X)).toEqual(model.predictProba(X));
  });

  test("scores the same on a pool, with rising progress", async () => {
    const seen: number[] = [];
    const pooled = await crossValidate(estimator, X, y, {
      cv,
      pool,
      onProgress: (done) => seen.push(done),
    });
    expect(pooled.predictions).toEqual((await crossValidate(estimator, X, y, { cv })).predictions);
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
  });
});

test("a pipeline's search reports its choice, in the model and in each fold", async () => {
  const estimator = pipeline(affine(), search);
  expect(estimator.fit(X, y).final.bestParams).toEqual(search.fit(X, y).bestParams);
  const [inside, alone] = await Promise.all(
    [estimator, search].map((spec) => crossValidate(spec, X, y, { cv })),
  );
  expect(inside.folds.map(({ chosen }) => chosen?.bestScore)).toEqual(
    alone.folds.map(({ chosen }) => chosen?.bestScore),
  );
});

test("the searches of all outer folds share one job for their inner fits, and one for their last", async () => {
  const jobs: string[][] = [];
  const watching: Executor = {
    threads: 2,
    run(job, control) {
      jobs.push(job.parts.map(({ processor }) => processor));
      return pool.run(job, control);
    },
  };
  await crossValidate(search, X, y, { cv, pool: watching });
  expect(jobs).toEqual([
    ["fold", "fold", "fold"],
    ["fit", "fit", "fit"],
  ]);
});

test("the next step learns from a transformer's cross-fitted output, and predicts from its plain one", () => {
  const leaky = defineTransformer<object, null>({
    kind: "leaky",
    options: {},
    fit: () => null,
    transform: (_, features) => features,
    transformTraining: (_, { features }) =>
      withValues(
        features,
        features.data.map((value) => value + 100),
      ),
    saved: () => rules.oneOf(null),
  });
  for (const step of [leaky(), pipeline(leaky())]) {
    const model = pipeline(step, standardScaler(), gaussianNB()).fit([[1], [3]], [0, 1]);
    expect([model.steps[1].means, model.steps[0].transform([[1]]).data[0]]).toEqual([[102], 1]);
  }
});

describe("a regressor", () => {
  const rows = Array.from({ length: 40 }, (_, row) => [row]);
  const prices = rows.map(([row]) => (row % 10 === 9 ? 1000.5 : 10 + (row % 3)));
  const strategies = gridSearch({ strategy: ["mean", "median"] }, baselineRegressor, {
    metric: mae(),
  });

  test("goes through a pipeline, a search, the pool and saving", async () => {
    const model = await pipeline(standardScaler(), strategies).fitAsync(rows, prices, { pool });
    expect(model.final.bestParams).toEqual({ strategy: "median" });
    expect(loadModel(saveModel(model)).predict([[3]])).toEqual([11]);
  });

  test("is cross-validated on plain folds, by rmse, with an interval", async () => {
    const result = await crossValidate(
      baselineRegressor({ strategy: "constant", constant: 10 }),
      rows,
      prices,
      { pool },
    );
    const expected = Math.sqrt(prices.reduce((sum, price) => sum + (price - 10) ** 2, 0) / 40);
    expect(result.pooled.rmse).toBeCloseTo(expected, 9);
    expect([...result.folds[1].test]).toEqual([8, 9, 10, 11, 12, 13, 14, 15]);
    const { estimate, low, high } = (await confidenceIntervals(result)).rmse;
    expect([estimate, low < estimate, high > estimate]).toEqual([result.pooled.rmse, true, true]);
  });

  test("has importances and a permutation test", async () => {
    const { importances } = await permutationImportance(
      baselineRegressor().fit(rows, prices),
      rows,
      prices,
    );
    expect(importances[0].mean).toBe(0);
    expect(
      (await permutationTest(baselineRegressor(), rows, prices, { nPermutations: 9 }))
        .permutationScores,
    ).toHaveLength(9);
  });

  test("refuses metrics and company of the other task", async () => {
    await expect(
      crossValidate(baselineRegressor(), rows, prices, { metrics: { f1: f1() } }),
    ).rejects.toThrow(/f1 scores labels.*rmse/);
    expect(() => gridSearch({ a: gaussianNB(), b: baselineRegressor() })).toThrow(
      /classifiers with regressors/,
    );
    expect(() => tuneThreshold(baselineRegressor() as never)).toThrow(/must be a classifier/);
  });
});

test("confidenceIntervals takes any predictions", async () => {
  const result = await crossValidate(gaussianNB(), X, y);
  const { truth, predicted, rows } = result.predictions;
  const scored = { predictions: { truth, predicted, rows }, metrics: { accuracy: accuracy() } };
  expect(await confidenceIntervals(scored)).toEqual(await confidenceIntervals(result));
});
