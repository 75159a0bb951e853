import {
  accuracy,
  crossValidate,
  customMetric,
  f1,
  type Grid,
  gridSearch,
  groupKFold,
  kFold,
  logLoss,
  logUniform,
  type RandomGrid,
  randomInteger,
  randomSearch,
  stratifiedKFold,
  uniform,
} from "@sepal/eval";
import {
  decisionTree,
  gaussianNB,
  kNeighbors,
  loadModel,
  pipeline,
  saveModel,
  selectKBest,
} from "@sepal/models";
import { describe, expect, test, vi } from "vitest";
import { edgeCase, expectClose, type Json } from "../../../testing/index.js";
import { known, shifted } from "./data.js";

const { X, y, groups } = known;
const grid = { varSmoothing: known.smoothing as number[] };
const bayes = (options: { varSmoothing: number }): ReturnType<typeof gaussianNB> =>
  gaussianNB(options);

describe("as in scikit-learn", () => {
  test.each([accuracy(), logLoss()])(
    "scores, ranks and the first of the best, by $name",
    (metric) => {
      const cv = stratifiedKFold({ nSplits: 10, shuffle: true, seed: 3 });
      const { results, bestParams, bestScore } = gridSearch(grid, bayes, { cv, metric }).fit(X, y);
      const { scores, ranks, best } = known.searches[metric.name];
      expectClose(
        results.map(({ score }) => score),
        scores,
      );
      expect(results.map(({ rank }) => rank)).toEqual(ranks);
      expect(bestParams).toEqual({ varSmoothing: best });
      expectClose(bestScore, scores[ranks.indexOf(1)]);
    },
  );

  test.each([
    ["nested", stratifiedKFold({ nSplits: 4 }), undefined],
    ["nestedByGroup", groupKFold({ nSplits: 3 }), groups],
  ])("%s: what each outer fold chose and scored", async (name, cv, groups) => {
    const { folds } = await crossValidate(gridSearch(grid, bayes, { cv }), X, y, { cv, groups });
    expectClose(
      folds.map(({ scores }) => scores.accuracy),
      known[name].scores,
    );
    expectClose(
      folds.map(({ chosen }) => [chosen?.bestParams.varSmoothing, chosen?.bestScore]),
      known[name].chosen,
      1e-12,
    );
  });

  const listOf = (search: (build: (params: object) => Json) => unknown): object[] => {
    const seen: object[] = [];
    search((params) => seen.push(params) && gaussianNB());
    return seen;
  };
  const drawn = (space: RandomGrid | RandomGrid[], nIter: number): object[] =>
    listOf((build) => randomSearch(space, build, { nIter, seed: 7 }));

  test("the order of a list of grids", () => {
    const grids: Grid[] = [{ b: [2, 1], a: ["x", "y"], Z: [true] }, {}, { c: [0] }];
    expect(listOf((build) => gridSearch(grids, build))).toEqual(known.gridOrder);
  });

  test("the candidates that a seed draws from lists", () => {
    const lists = { b: [...new Array(20).keys()], a: [...new Array(15).keys()] };
    for (const count of [2, 6]) expect(drawn(lists, count)).toEqual(known.drawn.lists[count]);
    expect(drawn(lists, 298).slice(0, 30)).toEqual(known.drawn.nearlyAll);
    expect(drawn({ a: [1, 2] }, 10)).toEqual([{ a: 1 }, { a: 2 }]);
  });

  test("the candidates that a seed draws from distributions", () => {
    const numbers = {
      rate: logUniform(0.01, 10),
      depth: randomInteger(2, 9),
      share: uniform(1, 3),
    };
    const rounded = (list: object[]): string =>
      JSON.stringify(list, (_, value) => value?.toPrecision?.(12) ?? value);
    expect(rounded(drawn([numbers, { kind: ["p", "q", "r"] }], 8))).toBe(
      rounded(known.drawn.distributions),
    );
  });
});

test("the fit is the winner fitted on all rows: an ordinary model, which saves", () => {
  const model = gridSearch({ maxDepth: [1, 3] }, (options) => decisionTree(options)).fit(X, y);
  const plain = decisionTree(model.bestParams).fit(X, y);
  expect(model.featureImportances).toEqual(plain.featureImportances);
  expect(loadModel(saveModel(model)).predictProba(X)).toEqual(plain.predictProba(X));
  expect(Object.isFrozen(model)).toBe(true);
});

test("a pooled search scores each candidate as crossValidate pools it", async () => {
  const metric = f1({ average: "macro" });
  const { results } = gridSearch(grid, bayes, { metric, aggregate: "pooled" }).fit(X, y);
  for (const { params, score, foldScores } of results) {
    const { pooled, folds } = await crossValidate(bayes(params), X, y, { metrics: { metric } });
    expect([score, foldScores]).toEqual([pooled.metric, folds.map(({ scores }) => scores.metric)]);
  }
});

test("candidates that take turns, to bound what waits to be pooled, share one drawing of the splits", () => {
  const large = shifted(20_000, 1, 10_000, 1);
  const splits = Array.from({ length: 300 }, (_, fold) => {
    const rows = new Int32Array(30).map((_, at) => 30 * fold + at);
    return { train: rows.subarray(5), test: rows.subarray(0, 5) };
  });
  const cv = { nSplits: splits.length, split: vi.fn(() => splits) };
  const scoresBy = (aggregate: "mean" | "pooled"): number[] =>
    gridSearch(grid, bayes, { cv, aggregate })
      .fit(large.X, large.y)
      .results.map(({ score }) => score);
  expectClose(scoresBy("pooled"), scoresBy("mean"));
  expect(cv.split).toHaveBeenCalledTimes(2);
});

test("candidates may be named models, and searches themselves", () => {
  const trees = gridSearch({ maxDepth: [2, 3] }, (options) => decisionTree(options));
  const errors = customMetric((truth, predicted) => 1 - accuracy()(truth, predicted), {
    higherIsBetter: false,
  });
  const model = gridSearch({ stump: decisionTree({ maxDepth: 1 }), trees }, { metric: errors }).fit(
    X,
    y,
  );
  expect(model.bestParams).toEqual({ model: "trees" });
  expect(model.inner?.bestParams).toEqual(trees.fit(X, y).bestParams);
  expect(model.spec.options.maxDepth).toBe(trees.fit(X, y).bestParams.maxDepth);
});

test("on noise, nested selection and tuning score at chance, and selection on the whole table does not", async () => {
  const scores = { nested: 0, leaky: 0 };
  const tables = 5;
  for (let seed = 0; seed < tables; seed++) {
    const noise = shifted(60, 1000, 30, 0, seed);
    const search = gridSearch(
      { k: [5, 20] },
      (options) => pipeline(selectKBest(options), gaussianNB()),
      { cv: 3 },
    );
    const selected = selectKBest({ k: 20 }).fit(noise.X, noise.y).transform(noise.X);
    scores.nested += (await crossValidate(search, noise.X, noise.y)).pooled.accuracy / tables;
    scores.leaky += (await crossValidate(gaussianNB(), selected, noise.y)).pooled.accuracy / tables;
  }
  expect(Math.abs(scores.nested - 0.5)).toBeLessThan(0.1);
  expect(scores.leaky).toBeGreaterThan(0.85);
});

edgeCase("grid-failed-candidate-first", ({ input, expect: expected }) => {
  const search = gridSearch({ nNeighbors: [50, 1] }, (options) => kNeighbors(options), {
    cv: kFold({ nSplits: 3 }),
  });
  const { bestParams, results, warnings } = search.fit(input.X, input.y);
  expect(bestParams).toEqual({ nNeighbors: 1 });
  expectClose(
    results.map(({ score }) => score),
    expected.meanTestScore,
  );
  expect(results.map(({ rank }) => rank)).toEqual(expected.rankTestScore);
  expect(warnings).toEqual([expect.stringMatching(/1 of 2 candidates failed.*nNeighbors: 50/)]);
  expect(results[0].error).toMatch(/50/);
});

const hundred = new Array(100).fill(1);

test.each<[RegExp, () => unknown]>([
  [/gaussianNB has no option 'smoothing'/, () => gridSearch({ smoothing: [1] }, bayes as Json)],
  [/'varSmoothing' must be an array of one or more/, () => gridSearch({ varSmoothing: [] }, bayes)],
  [/needs a function that makes an estimator/, () => gridSearch(grid, gaussianNB() as never)],
  [
    /returns for \{ a: 1 \} must be a classifier/,
    () => gridSearch({ a: [1] }, () => undefined as never),
  ],
  [/gridSearch has no option 'scoring'/, () => gridSearch(grid, bayes, { scoring: 1 } as never)],
  [
    /100,000,000 combinations.*Use randomSearch/,
    () => gridSearch({ a: hundred, b: hundred, c: hundred, d: hundred }, bayes as Json),
  ],
  [/logUniform: low must be a number above 0/, () => logUniform(0, 1)],
  [
    /No candidate could be scored.*missing values/,
    () => gridSearch(grid, bayes).fit(X.with(0, [1, 1, 1, Number.NaN]), y),
  ],
  [
    /No candidate has a defined metric/,
    () => gridSearch(grid, bayes, { metric: () => Number.NaN }).fit(X, y),
  ],
])("a mistake is named: %s", (message, act) => {
  expect(act).toThrow(message);
});
