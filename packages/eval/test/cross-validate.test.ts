import { makeClassification } from "@sepal/datasets";
import {
  accuracy,
  crossValidate,
  f1,
  gridSearch,
  kFold,
  logLoss,
  precision,
  rocAuc,
  type Splitter,
  shuffleSplit,
  tuneThreshold,
} from "@sepal/eval";
import { Matrix } from "@sepal/linalg";
import { baseline, createPool, decisionTree, gaussianNB, randomForest } from "@sepal/models";
import { classTotals, defineClassifier, rules } from "@sepal/models/contract";
import { expect, test } from "vitest";
import { edgeCase, expectClose } from "../../../testing/index.js";
import { known, shifted } from "./data.js";

const { X, y, groups } = known;
const rare = shifted(80, 3, 12, 1.5);
const listed = (...splits: object[]): Splitter => ({
  nSplits: splits.length,
  split: () => splits as never,
});

test("gives scikit-learn's fold scores and out-of-fold probabilities", async () => {
  const metrics = {
    accuracy: accuracy(),
    f1_macro: f1({ average: "macro" }),
    roc_auc_ovr: rocAuc(),
  };
  const { folds, predictions, pooled, mean, warnings } = await crossValidate(gaussianNB(), X, y, {
    metrics,
  });
  for (const name of Object.keys(metrics) as (keyof typeof metrics)[]) {
    expectClose(
      folds.map(({ scores }) => scores[name]),
      known.scores[name],
    );
    expectClose(mean[name], known.scores[name].reduce((a: number, b: number) => a + b) / 5);
  }
  expectClose(
    predictions.probabilities,
    Array.from(predictions.rows, (row) => known.probabilities[row]),
  );
  expect(pooled.f1_macro).toBe(metrics.f1_macro(predictions.truth, predictions.predicted));
  expect(warnings).toEqual([]);
});

test("lists a row as often as overlapping splits tested it, however many batches they take", async () => {
  const large = shifted(20_000, 1, 5000, 1);
  const train = new Int32Array(19_000).map((_, at) => 1000 + at);
  const splits = Array.from({ length: 500 }, (_, fold) => ({ train, test: [fold + 1, fold] }));
  const { folds, predictions } = await crossValidate(gaussianNB(), large.X, large.y, {
    cv: listed(...splits),
  });
  const rows = splits.flatMap(({ test }) => test);
  const model = gaussianNB().fit(large.X.slice(1000), large.y.slice(1000));
  expect(folds.map(({ trainRows }) => trainRows)).toEqual(new Array(500).fill(19_000));
  expect([...predictions.rows]).toEqual(rows);
  expect(predictions.truth).toEqual(rows.map((row) => large.y[row]));
  expect(predictions.probabilities).toEqual(model.predictProba(rows.map((row) => large.X[row])));
});

test("weights count in fitting and in scoring, as repeated rows do", async () => {
  const sampleWeight = y.map((_: number, row: number) => 1 + (row % 3));
  const [train, test] = [[...y.keys()].slice(0, 60), [...y.keys()].slice(60)];
  const repeat = (rows: number[]): number[] =>
    rows.flatMap((row) => new Array(sampleWeight[row]).fill(row));
  const metrics = { accuracy: accuracy(), loss: logLoss() };
  const model = gaussianNB({ varSmoothing: 0 });
  const weighted = await crossValidate(model, X, y, {
    cv: listed({ train, test }),
    metrics,
    sampleWeight,
  });
  const repeated = await crossValidate(model, X, y, {
    cv: listed({ train: repeat(train), test: repeat(test) }),
    metrics,
  });
  expectClose(Object.values(weighted.pooled), Object.values(repeated.pooled));
});

test("a metric may be a closure, and an estimator the user's own", async () => {
  const majority = defineClassifier<object, number>({
    kind: "majority",
    options: {},
    fit(data, _, warn) {
      warn("It ignores X.");
      const totals = classTotals(data);
      return totals.indexOf(Math.max(...totals));
    },
    predictProba: ({ state, classes: { length } }, { rows }) =>
      new Matrix(
        rows,
        length,
        new Float64Array(rows * length).map((_, cell) => Number(cell % length === state)),
      ),
    saved: () => rules.integer(0),
  });
  const missed = (truth: boolean[], predicted: boolean[]): number =>
    truth.filter((label, row) => label && !predicted[row]).length;
  const { pooled, warnings } = await crossValidate(majority(), rare.X, rare.y, {
    cv: 4,
    metrics: { missed, precision: precision() },
  });
  expect(pooled).toEqual({ missed: 12, precision: 0 });
  const undefinedPrecision =
    "precision is undefined, as no row was predicted as class true, and counts as 0.";
  expect(warnings).toEqual([
    undefinedPrecision,
    "In 4 of 4 folds: It ignores X.",
    `In 4 of 4 folds: ${undefinedPrecision}`,
  ]);
});

test("with groups, the default folds keep each group whole, and other splitters are warned of", async () => {
  const { folds } = await crossValidate(gaussianNB(), X, y, { groups });
  const perFold = folds.flatMap(({ test }) => [...new Set(Array.from(test, (row) => groups[row]))]);
  expect(perFold).toHaveLength(12);
  const { warnings } = await crossValidate(gaussianNB(), X, y, { groups, cv: kFold() });
  expect(warnings).toEqual([expect.stringMatching(/ignores groups/)]);
});

const nesting = tuneThreshold(
  gridSearch({ maxDepth: [1, 3] }, (options) => randomForest({ ...options, nEstimators: 3 }), {
    cv: 3,
  }),
  { cv: 3, metric: f1() },
);

test("a pool gives the same result, bit for bit, with progress that rises evenly", async () => {
  const pool = createPool({ threads: 2 });
  await pool.start();
  const metrics = { loss: logLoss(), f1: f1() };
  const seen = [0];
  const onProgress = (fraction: number): number => seen.push(fraction);
  const alone = await crossValidate(nesting, rare.X, rare.y, { metrics, onProgress });
  expect(await crossValidate(nesting, rare.X, rare.y, { metrics, pool })).toEqual(alone);
  const model = await nesting.fitAsync(rare.X, rare.y, { pool });
  await pool.close();
  expect(model.predictProba(rare.X)).toEqual(nesting.fit(rare.X, rare.y).predictProba(rare.X));
  expect(
    seen.slice(1).every((fraction, step) => fraction > seen[step] && fraction < seen[step] + 0.02),
  ).toBe(true);
  expect(seen.at(-1)).toBe(1);
});

test("an abort stops the run, and is not mistaken for a failed candidate", async () => {
  const controller = new AbortController();
  const seen: number[] = [];
  const onProgress = (fraction: number): void => {
    seen.push(fraction);
    if (fraction > 0.2) controller.abort();
  };
  const run = crossValidate(nesting, rare.X, rare.y, { signal: controller.signal, onProgress });
  await expect(run).rejects.toMatchObject({ name: "AbortError" });
  expect(seen.at(-1)).toBeLessThan(0.25);
});

test.each<[RegExp, object, unknown?]>([
  [/no option 'scoring'/, { scoring: "f1" }],
  [/cv must be a number of folds of at least 2.*not 1/, { cv: 1 }],
  [/metrics must be an object such as/, { metrics: f1() }],
  [/A metric is one such as accuracy\(\).*not 'f1'/, { metrics: { f1: "f1" } }],
  [/must return a number, not undefined/, { metrics: { own: () => {} } }],
  [/X has 90 rows, but groups has 2/, { groups: [1, 2] }],
  [/test row index 90, but there are 90 rows/, { cv: listed({ train: [0, 1], test: [90] }) }],
  [/a split with no training rows/, { cv: listed({ train: [], test: [0] }) }],
  [/nSplits is 2, but it gave 0/, { cv: { ...listed(), nSplits: 2 } }],
  [/must be a classifier.*not a fitted model/, {}, gaussianNB().fit(X, y)],
])("a mistake is named: %s", async (message, options, estimator = gaussianNB()) => {
  await expect(crossValidate(estimator as never, X, y, options)).rejects.toThrow(message);
});

test("a fit that fails names the fold, and the row as the caller counts it", async () => {
  const run = crossValidate(gaussianNB(), X.with(80, [1, Number.NaN, 1, 1]), y);
  await expect(run).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(/^In fold 1: .*row index 80, column index 1/),
  });
});

edgeCase("auc-one-class-fold", async ({ input, expect: { value } }) => {
  const options = { cv: kFold({ nSplits: 3 }), metrics: { auc: rocAuc() } };
  const { folds, mean, warnings } = await crossValidate(decisionTree(), input.X, input.y, options);
  expectClose(
    folds.map(({ scores }) => scores.auc),
    value,
  );
  expect(mean.auc).toBe(1);
  expect(warnings).toEqual([expect.stringMatching(/In 1 of 3 folds.*only one class/)]);
});

edgeCase("cv-class-absent-from-training", async ({ input, expect: expected }) => {
  const { classes, predictions, warnings } = await crossValidate(decisionTree(), input.X, input.y, {
    cv: kFold({ nSplits: 3 }),
  });
  expect(classes).toEqual(expected.classes);
  expect(warnings).toEqual([
    expect.stringMatching(/In 1 of 3 folds: No training row is of class 'a'/),
  ]);
  expectClose(predictions.probabilities, expected.proba);
  expect(predictions.predicted).toEqual(["b", "b", "b", "c", "b", "c"]);
});

test("an executor with many threads gets enough fits at once, for the same result", async () => {
  const { X, y } = makeClassification({ rows: 30_000, features: 5 });
  const cv = shuffleSplit({ nSplits: 300 });
  const sizesWith = async (capacity: number): Promise<[number[], unknown]> => {
    const sizes: number[] = [];
    // With no answer, the routine does the job itself.
    const run = async ({ items }: { items: readonly unknown[] }): Promise<never> =>
      void sizes.push(items.length) as never;
    const { pooled } = await crossValidate(baseline(), X, y, {
      cv,
      metrics: { accuracy: accuracy() },
      pool: { threads: 1, capacity, run },
    });
    return [sizes, pooled];
  };
  const [[few, scores], [many, same]] = [await sizesWith(2), await sizesWith(200)];
  expect(few.length).toBeGreaterThan(1);
  expect(many).toEqual([300]);
  expect(same).toEqual(scores);
});
