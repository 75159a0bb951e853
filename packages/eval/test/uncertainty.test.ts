import {
  accuracy,
  type CrossValidation,
  compareModels,
  confidenceIntervals,
  crossValidate,
  type Estimator,
  type Interval,
  logLoss,
  type MetricContext,
  permutationImportance,
  permutationTest,
  recall,
  repeatedKFold,
  rocAuc,
  stratifiedShuffleSplit,
} from "@sepal/eval";
import { autoPrepare, decisionTree, gaussianNB, pipeline, thresholded } from "@sepal/models";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { known, shifted } from "./data.js";

const { X, y } = shifted(129, 3, 18, 1.5);
const width = ({ low, high }: Interval): number => high - low;

describe("intervals", () => {
  test.each(["bootstrap", "corrected-t"] as const)(
    "by %s hardly narrow with ten times the splits",
    async (method) => {
      const [few, many] = await Promise.all(
        [100, 1000].map(async (nSplits) => {
          const options = {
            cv: stratifiedShuffleSplit({ nSplits }),
            metrics: { recall: recall() },
          };
          return (
            await confidenceIntervals(await crossValidate(gaussianNB(), X, y, options), { method })
          ).recall;
        }),
      );
      expect(width(many)).toBeGreaterThan(Math.max(0.3, 0.8 * width(few)));
    },
  );

  test.each<number[]>(known.t)(
    "the corrected t at level %d with %d degrees of freedom",
    async (level, freedom, critical) => {
      const nSplits = freedom + 1;
      const result = await crossValidate(gaussianNB(), known.X, known.y, { cv: nSplits });
      const variance = (result.std.accuracy ** 2 * nSplits) / freedom;
      const reach = critical * Math.sqrt(variance * (1 / nSplits + 1 / freedom));
      const { low, high } = (await confidenceIntervals(result, { method: "corrected-t", level }))
        .accuracy;
      expectClose([low, high], [result.mean.accuracy - reach, result.mean.accuracy + reach]);
    },
  );

  test("a closure that ignores weights gets the same interval as the built-in metric", async () => {
    const metrics = {
      builtIn: rocAuc(),
      own: (truth: boolean[], _: unknown, { probabilities }: MetricContext) =>
        rocAuc()(truth, probabilities),
    };
    const cv = repeatedKFold({ nRepeats: 2 });
    const { builtIn, own } = await confidenceIntervals(
      await crossValidate(gaussianNB(), X, y, { cv, metrics }),
      { nResamples: 100 },
    );
    expectClose(Object.values(own), Object.values(builtIn));
  });

  test("copies of a row in one group count as one observation", async () => {
    const rows = [...y.keys()].flatMap((row) => new Array<number>(9).fill(row));
    const copied = await crossValidate(
      gaussianNB(),
      rows.map((row) => X[row]),
      rows.map((row) => y[row]),
      { groups: rows },
    );
    const once = await crossValidate(gaussianNB(), X, y);
    const [a, b] = await Promise.all([copied, once].map((result) => confidenceIntervals(result)));
    expect(width(a.accuracy)).toBeGreaterThan(0.8 * width(b.accuracy));
  });

  test.each([
    [gaussianNB(), 50, { estimate: 1, low: 15 / 18, high: 1 }],
    [
      thresholded({ estimator: gaussianNB(), threshold: 1 }),
      0,
      { estimate: 0, low: 0, high: 3 / 18 },
    ],
  ])(
    "finding all 18 positives, or none, is not taken for certain",
    async (estimator, shift, interval) => {
      const sample = shifted(129, 1, 18, shift);
      const result = await crossValidate(estimator, sample.X, sample.y, {
        metrics: { recall: recall(), auc: rocAuc() },
      });
      const intervals = await confidenceIntervals(result);
      expect(intervals.recall).toEqual(interval);
      expect(width(intervals.auc)).toBeGreaterThan(0.05);
    },
  );
});

describe.each(["bootstrap", "corrected-t"] as const)("a comparison by %s", (method) => {
  const sample = shifted(400, 3, 200, 1.5);
  const run = (estimator: Estimator, cv = 10): Promise<CrossValidation> =>
    crossValidate(estimator, sample.X, sample.y, { cv });

  test("tells a better model from a worse one, whichever comes first", async () => {
    const [good, bad] = [
      await run(gaussianNB()),
      await run(thresholded({ estimator: gaussianNB(), threshold: 0.95 })),
    ];
    const forward = (await compareModels(good, bad, { method })).accuracy;
    const backward = (await compareModels(bad, good, { method })).accuracy;
    expect(forward.low).toBeGreaterThan(0);
    expect(forward.pValue).toBeLessThan(0.05);
    expectClose(
      [backward.estimate, backward.high, backward.pValue],
      [-forward.estimate, -forward.low, forward.pValue],
    );
  });

  test("finds nothing between a model and itself, and refuses other folds", async () => {
    const result = await run(gaussianNB());
    expectClose(
      Object.values((await compareModels(result, result, { method })).accuracy),
      [0, 0, 0, 1],
    );
    await expect(compareModels(result, await run(gaussianNB(), 4), { method })).rejects.toThrow(
      /same folds/,
    );
  });
});

describe("the permutation test", () => {
  test("gives scikit-learn's scores and p-value", async () => {
    const { score, permutationScores, pValue } = await permutationTest(
      gaussianNB(),
      known.X,
      known.y,
      { cv: 3, nPermutations: 12, seed: 4 },
    );
    expectClose([score, permutationScores, pValue], known.permutationTest);
  });

  test("knows that a lower loss is better, and moves labels between groups that each have one", async () => {
    const groups = y.map((label, row) => `${label} ${row % 9}`);
    const strong = shifted(129, 3, 18, 4);
    const { pValue } = await permutationTest(gaussianNB(), strong.X, y, {
      metric: logLoss(),
      groups,
      nPermutations: 19,
    });
    expect(pValue).toBe(0.05);
  });

  test("moves the labels of rows that are alone, beside a group that has several", async () => {
    const pair = [0, y.findIndex((label) => label !== y[0])];
    const groups = y.map((_, row) => (pair.includes(row) ? -1 : row));
    const { pValue } = await permutationTest(gaussianNB(), shifted(129, 3, 18, 4).X, y, {
      metric: logLoss(),
      groups,
      nPermutations: 19,
    });
    expect(pValue).toBe(0.05);
  });
});

describe("permutation importance", () => {
  test("gives scikit-learn's drops", async () => {
    const model = gaussianNB().fit(known.X.slice(0, 60), known.y.slice(0, 60));
    const { importances } = await permutationImportance(
      model,
      known.X.slice(60),
      known.y.slice(60),
      { seed: 2 },
    );
    expectClose(
      importances.map(({ drops }) => drops),
      known.importances,
    );
  });

  test("is by input column, text included, and positive for a loss too", async () => {
    const rows = X.map(([, noise], row) => ({
      noise,
      team: y[row] ? "red" : ["blue", "green"][row % 2],
    }));
    const model = pipeline(autoPrepare(), decisionTree()).fit(rows.slice(0, 70), y.slice(0, 70));
    for (const metric of [accuracy(), logLoss()]) {
      const { importances } = await permutationImportance(model, rows.slice(70), y.slice(70), {
        metric,
      });
      expect(importances.map(({ column, mean }) => [column, Math.sign(mean)])).toEqual([
        ["noise", 0],
        ["team", 1],
      ]);
    }
  });

  test("counts a class that the model never saw as missed", async () => {
    const model = decisionTree().fit([[0], [1]], ["b", "c"]);
    expect((await permutationImportance(model, [[0], [1]], ["a", "c"])).baseline).toBe(0.5);
  });
});
