// The figures in docs/uncertainty.md are those of this simulation.
import {
  confidenceIntervals,
  crossValidate,
  f1,
  recall,
  rocAuc,
  type Splitter,
  stratifiedKFold,
  stratifiedShuffleSplit,
} from "@sepal/eval";
import { Matrix } from "@sepal/linalg";
import { gaussianNB } from "@sepal/models";
import { expect, test } from "vitest";
import { shifted } from "./data.js";

const TABLES = 200;
const metrics = { recall: recall(), f1: f1(), auc: rocAuc() };
const population = shifted(12_900, 3, 1800, 1.5, TABLES);
const unseen = Matrix.from(population.X);

/** For each method and metric, the tables whose 95% interval holds the fitted model's true score. */
async function countCovered(cv: Splitter): Promise<Record<string, number[]>> {
  const covered = { bootstrap: [0, 0, 0], "corrected-t": [0, 0, 0] };
  for (let seed = 0; seed < TABLES; seed++) {
    const { X, y } = shifted(129, 3, 18, 1.5, seed);
    const model = gaussianNB().fit(X, y);
    const probabilities = model.predictProba(unseen);
    const predicted = model.labelsOf(probabilities);
    const truths = [
      metrics.recall(population.y, predicted),
      metrics.f1(population.y, predicted),
      metrics.auc(population.y, probabilities),
    ];
    const result = await crossValidate(gaussianNB(), X, y, { cv, metrics });
    for (const method of ["bootstrap", "corrected-t"] as const) {
      const intervals = await confidenceIntervals(result, { method, nResamples: 200 });
      Object.values(intervals).forEach(({ low, high }, index) => {
        covered[method][index] += Number(low <= truths[index] && truths[index] <= high);
      });
    }
  }
  return covered;
}

test.each([
  {
    splits: "10 folds",
    cv: stratifiedKFold({ nSplits: 10, shuffle: true }),
    documented: { bootstrap: [195, 195, 196], "corrected-t": [188, 181, 192] },
  },
  {
    splits: "50 overlapping splits",
    cv: stratifiedShuffleSplit({ nSplits: 50 }),
    documented: { bootstrap: [190, 192, 195], "corrected-t": [176, 171, 183] },
  },
])(
  "on 18 positives in 129 rows and $splits, the default interval has its coverage",
  async ({ cv, documented }) => {
    const covered = await countCovered(cv);
    expect(Math.min(...covered.bootstrap) / TABLES).toBeGreaterThan(0.92);
    expect(covered).toEqual(documented);
  },
);
