import { readTable } from "@sepal/datasets/node";
import { withIntervals } from "@sepal/eval";
import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  baselineRegressor,
  gradientBoostingRegressor,
  loadModel,
  mlpRegressor,
  type PredictionInterval,
  pipeline,
  ridge,
  saveModel,
  standardScaler,
} from "@sepal/models";
import { conformanceChecks } from "@sepal/models/testing";
import { describe, expect, test } from "vitest";
import { dataTest } from "../../../testing/index.js";

/** A line, with noise that grows twentyfold along the second column. */
function uneven(rows: number, seed: number): { X: number[][]; y: number[] } {
  const random = new Random(seed);
  const X = Array.from({ length: rows }, () => [random.uniform(-3, 3), random.uniform()]);
  return { X, y: X.map(([a, b]) => 2 * a + random.normal(0, 0.1 + 1.9 * b)) };
}

function coverage(intervals: readonly PredictionInterval[], y: readonly number[]): number {
  return (
    intervals.filter(({ low, high }, row) => low <= y[row] && y[row] <= high).length / y.length
  );
}

describe("withIntervals", () => {
  for (const { name, run } of conformanceChecks(withIntervals(ridge(), { cv: 3 }))) test(name, run);
});

describe("on uneven noise", () => {
  const [training, later] = [uneven(3000, 0), uneven(10_000, 1)];
  const model = withIntervals(ridge()).fit(training.X, training.y);

  test.each([0.5, 0.9, 0.99])("intervals of level %d cover that share of new rows", (level) => {
    expect(
      Math.abs(coverage(model.predictInterval(later.X, { level }), later.y) - level),
    ).toBeLessThan(0.02);
  });

  test("easy rows and hard rows are both covered, by narrow and wide intervals", () => {
    const [easy, hard] = [
      [0, 0.25],
      [0.75, 1],
    ].map(([from, to]) => {
      const rows = [...later.y.keys()].filter(
        (row) => later.X[row][1] >= from && later.X[row][1] < to,
      );
      const intervals = model.predictInterval(rows.map((row) => later.X[row]));
      const width = intervals.reduce((sum, { low, high }) => sum + high - low, 0) / rows.length;
      return {
        width,
        covered: coverage(
          intervals,
          rows.map((row) => later.y[row]),
        ),
      };
    });
    expect(hard.width).toBeGreaterThan(3 * easy.width);
    for (const { covered } of [easy, hard]) expect(Math.abs(covered - 0.9)).toBeLessThan(0.05);
  });

  test("a pipeline around it has the intervals too, before and after saving", () => {
    const outer = pipeline(standardScaler(), withIntervals(ridge())).fit(training.X, training.y);
    const loaded = loadModel(saveModel(outer));
    expect(loaded.hasIntervals).toBe(true);
    expect(loaded.predictInterval(later.X)).toEqual(outer.predictInterval(later.X));
    expect(loaded.predictInterval(later.X).map(({ value }) => value)).toEqual(
      outer.predict(later.X),
    );
  });
});

test("19 rows are enough for a level of 0.95, on average, and too few for 0.99", () => {
  const later = uneven(200, 1000);
  const models = Array.from({ length: 100 }, (_, seed) => uneven(19, seed)).map(({ X, y }) =>
    withIntervals(baselineRegressor()).fit(X, y),
  );
  const covered = models.map((model) =>
    coverage(model.predictInterval(later.X, { level: 0.95 }), later.y),
  );
  expect(covered.reduce((sum, share) => sum + share) / covered.length).toBeGreaterThan(0.94);
  expect(() => models[0].predictInterval(later.X, { level: 0.99 })).toThrow(
    /19 training rows support a level of at most 0.95/,
  );
});

test("a handful of rows give predictOne a value, and refuse only a level that was asked for", () => {
  const { X, y } = uneven(6, 0);
  const model = withIntervals(ridge()).fit(X, y);
  expect(model.predictOne(X[0])).toMatchObject({ value: model.predict(X)[0], interval: null });
  expect(model.predictOne(X[0], { level: 0.5 }).interval).not.toBeNull();
  expect(() => model.predictOne(X[0], { level: 0.9 })).toThrow("6 training rows support");
});

test("a target that is never negative gets no negative bound", () => {
  const { X, y } = uneven(300, 0);
  const model = withIntervals(baselineRegressor()).fit(X, y.map(Math.exp));
  expect(model.predictInterval([[0, 0]])[0].low).toBe(0);
});

test("a regressor without intervals says how to get them", () => {
  const model = ridge().fit([[0], [1]], [0, 1]);
  expect(model.hasIntervals).toBe(false);
  expect(() => model.predictInterval([[0]])).toThrow(/withIntervals/);
});

for (const [name, target] of Object.entries({
  ames: "Sale_Price",
  concrete: "compressive_strength",
  "hotel-rates": "avg_price_per_room",
  wage: "logwage",
})) {
  dataTest(`90% intervals cover 88 to 93% of the test part of ${name}`, async (pathOf) => {
    const training = (await readTable(pathOf(`tables/${name}.train.csv.gz`))).xy(target);
    const model = withIntervals(pipeline(autoPrepare(), gradientBoostingRegressor())).fit(
      training.X,
      training.y as number[],
    );
    const { X, y } = (await readTable(pathOf(`tables/${name}.test.csv.gz`))).xy(target);
    const covered = coverage(model.predictInterval(X), y as number[]);
    expect(covered).toBeGreaterThanOrEqual(0.88);
    expect(covered).toBeLessThanOrEqual(0.93);
  });
}

test("a warning of the folds and of the final fit is given once", () => {
  const X = Array.from({ length: 40 }, (_, row) => [row]);
  const { warnings } = withIntervals(mlpRegressor({ maxIter: 1 })).fit(X, X.flat());
  expect(warnings).toEqual([expect.stringMatching(/^mlpRegressor did not converge/)]);
});
