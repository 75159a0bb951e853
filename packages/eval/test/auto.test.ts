import { loadDiabetes, loadIris, loadWine } from "@sepal/datasets";
import {
  autoClassifier,
  autoRegressor,
  crossValidate,
  expectedCost,
  logLoss,
  recall,
  rmse,
  timeSeriesSplit,
} from "@sepal/eval";
import { Random } from "@sepal/linalg";
import { createPool, loadModel, type Model, saveModel } from "@sepal/models";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { shifted } from "./data.js";

const pool = createPool({ threads: 2 });
beforeAll(() => pool.start());
afterAll(() => pool.close());

/** Numbers, a category, a date, missing values and a name. The plan and the calls decide who leaves. */
function customers(rows: number, seed: number): { X: object[]; y: string[] } {
  const random = new Random(seed);
  const X = Array.from({ length: rows }, (_, row) => ({
    name: `customer ${seed}-${row}`,
    plan: ["monthly", "yearly", "trial"][random.integer(3)],
    calls: random.uniform() < 0.1 ? null : random.integer(8),
    spend: random.normal(50, 10),
    joined: new Date(Date.UTC(2024, 0, 1 + random.integer(700))),
  }));
  const risk = ({ plan, calls }: (typeof X)[number]): number =>
    (plan === "trial" ? 0.55 : 0.05) + ((calls ?? 0) > 4 ? 0.4 : 0);
  return { X, y: X.map((row) => (random.uniform() < risk(row) ? "leaves" : "stays")) };
}

describe("autoClassifier", () => {
  const [training, later] = [customers(600, 0), customers(3000, 1)];
  const model = autoClassifier().fit(training.X, training.y);

  test("takes a table as it is, and scores on new rows as it estimated", () => {
    const { metric, low, high, baseline, beatsBaseline } = model.estimate;
    const loss = logLoss()(later.y, model.predictProba(later.X));
    expect({ metric, beatsBaseline }).toEqual({ metric: "logLoss", beatsBaseline: true });
    expect([low < loss, loss < high, high < baseline]).toEqual([true, true, true]);
  });

  test("hands over the predictions behind its estimate", () => {
    const { rows, truth, probabilities } = model.heldOut;
    expect(truth).toEqual(Array.from(rows, (row) => training.y[row]));
    expectClose(logLoss()(truth, probabilities ?? []), model.estimate.score);
  });

  test("lists what it tried, the best first, with weights that add up to 1", () => {
    const scores = model.leaderboard.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => a - b));
    expect(model.leaderboard.map(({ name }) => name)).toContain("baseline");
    expectClose(
      model.leaderboard.reduce((sum, { weight }) => sum + weight, 0),
      1,
    );
  });

  test("saves as an ordinary model that holds no name, and is the same on a pool", async () => {
    const text = saveModel(model);
    expect(text).not.toMatch(/customer \d|kNeighbors/);
    expect(loadModel(text).predictProba(later.X)).toEqual(model.predictProba(later.X));
    expect(saveModel(await autoClassifier().fitAsync(training.X, training.y, { pool }))).toBe(text);
  });

  test("explains in the user's columns, with contributions that add up", () => {
    const rows = later.X.slice(0, 40);
    const { scale, features, base, contributions } = model.explain(rows);
    const sizes = features.map((_, col) =>
      contributions[0].column(col).reduce((sum, share) => sum + Math.abs(share), 0),
    );
    expect([scale, features[sizes.indexOf(Math.max(...sizes))]]).toEqual(["probability", "plan"]);
    expectClose(
      contributions[0]
        .toArray()
        .map((shares) => shares.reduce((sum, share) => sum + share, base[0])),
      model.predictProba(rows).column(0),
    );
  });

  test("sets the threshold that costs least", () => {
    const metric = expectedCost({ miss: 10, falseAlarm: 1, positive: "leaves" });
    const wary = autoClassifier({ metric, effort: "quick" }).fit(training.X, training.y);
    expect(wary.estimate.metric).toBe("expectedCost");
    // Flagging every row costs under 1, and flagging none about 3.
    expect(wary.leaderboard.find(({ name }) => name === "baseline")?.score).toBeLessThan(1);
    expect(metric(later.y, wary.predict(later.X))).toBeLessThan(
      0.7 * metric(later.y, model.predict(later.X)),
    );
  });

  test("does not flag every row for the sake of recall", () => {
    const metric = recall({ positive: "leaves" });
    const labels = autoClassifier({ metric, effort: "quick" })
      .fit(training.X, training.y)
      .predict(later.X);
    expect(labels.filter((label) => label === "leaves").length).toBeLessThan(labels.length / 2);
  });

  test("gives the same model whatever the scale of the weights, and follows them", () => {
    const [small, large] = [2 ** -30, 2 ** 30].map((scale) => {
      const sampleWeight = training.y.map((label) => scale * (label === "leaves" ? 8 : 1));
      return autoClassifier({ effort: "quick" }).fit(training.X, training.y, { sampleWeight });
    });
    const leaving = (fitted: Model): number =>
      fitted.predict(later.X).filter((label) => label === "leaves").length;
    expect(small.predictProba(later.X)).toEqual(large.predictProba(later.X));
    expect(leaving(small)).toBeGreaterThan(1.3 * leaving(model));
  });
});

test.each([0, 1, 2, 3])(
  "on pure noise it says that nothing beats the baseline (table %d)",
  (seed) => {
    const { X, y } = shifted(200, 20, 100, 0, seed);
    const { estimate, warnings } = autoClassifier().fit(X, y);
    expect(estimate.beatsBaseline).toBe(false);
    expect(estimate.high).toBeGreaterThan(Math.LN2);
    expect(warnings.join()).toMatch(/Nothing beats the baseline/);
  },
);

test("rows of one subject do not flatter the estimate, once their groups are given", () => {
  const people = shifted(80, 4, 40, 0);
  const groups = Array.from({ length: 480 }, (_, row) => row % 80);
  const [X, y] = [
    groups.map((person) => people.X[person]),
    groups.map((person) => people.y[person]),
  ];
  const [flattered, honest] = [undefined, groups].map(
    (groups) => autoClassifier({ effort: "quick" }).fit(X, y, { groups }).estimate,
  );
  expect([flattered.beatsBaseline, honest.beatsBaseline]).toEqual([true, false]);
});

test("many classes make its trees smaller and fewer, and not the saved model larger", () => {
  const random = new Random(0);
  const X = Array.from({ length: 1500 }, () => [random.uniform(), random.uniform()]);
  const y = X.map(([a, b]) => `k${Math.floor(6 * a)}-${Math.floor(5 * b)}`);
  const model = autoClassifier().fit(X, y);
  expect(model.estimate.score).toBeLessThan(0.3);
  expect(saveModel(model).length).toBeLessThan(5e6);
});

test.each(["quick", "standard"] as const)(
  "folds without a mistake do not make it certain (%s)",
  (effort) => {
    const { X, y } = loadWine().xy("cultivar");
    const { estimate } = autoClassifier({ effort }).fit(X, y);
    expect([estimate.beatsBaseline, estimate.score < 0.3]).toEqual([true, true]);
  },
);

describe("autoRegressor", () => {
  const { X, y } = loadDiabetes().xy("progression");

  test("has intervals, and an estimate in the target's unit that nested validation bears out", async () => {
    const spec = autoRegressor({ effort: "quick" });
    const model = spec.fit(X, y);
    const { rmse: nested } = (await crossValidate(spec, X, y, { pool })).pooled;
    expect([model.estimate.low < nested, nested < model.estimate.high, model.hasIntervals]).toEqual(
      [true, true, true],
    );
  });

  test("a wild value in a new row does not send it far from the targets that it has seen", () => {
    const random = new Random(0);
    const rows = Array.from({ length: 200 }, () => [random.uniform(), random.uniform()]);
    const sums = rows.map(([a, b]) => a + b + random.normal(0, 0.01));
    const model = autoRegressor().fit(rows, sums);
    const [beyond, wild] = model.predict([1.5, 99_999].map((a) => [a, 0.5]));
    expect(beyond).toBeCloseTo(2, 0);
    expect(wild).toBeLessThan(3);
  });

  test("with folds by time, it also learns from the latest rows", () => {
    const rows = Array.from({ length: 300 }, (_, day) => [day, day % 7]);
    const demand = rows.map(([day, weekday]) => (day >= 270 ? 100 : 0) + 10 * Number(weekday > 4));
    const model = autoRegressor({ cv: timeSeriesSplit() }).fit(rows, demand);
    expect(rmse()(demand.slice(280), model.predict(rows.slice(280)))).toBeLessThan(60);
  });
});

describe("running it", () => {
  const { X, y } = loadIris().xy("species");

  test("a time limit that is ample changes nothing, and one that is not still gives a model", async () => {
    const [free, ample] = [null, 1e6].map((timeLimit) => autoClassifier({ timeLimit }).fit(X, y));
    expect(saveModel(ample)).toBe(saveModel(free));
    const hurried = await autoClassifier({ timeLimit: 1e-9 }).fitAsync(X, y, { pool });
    expect(hurried.leaderboard[0]).toMatchObject({ name: "baseline", weight: 1 });
    expect(hurried.warnings.join()).toMatch(/time limit/i);
  });

  test("it reports rising progress, and stops when aborted", async () => {
    const controller = new AbortController();
    const seen: number[] = [];
    const onProgress = (fraction: number): void => {
      if (seen.push(fraction) > 0 && fraction > 0.3) controller.abort();
    };
    await expect(
      autoClassifier().fitAsync(X, y, { onProgress, signal: controller.signal }),
    ).rejects.toMatchObject({ name: "AbortError" });
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect(seen.at(-1)).toBeLessThan(0.6);
  });

  test("it copes with a handful of rows and a class of one", () => {
    const model = autoClassifier().fit(
      [[0], [1], [2], [8], [9], [20]],
      ["a", "a", "a", "b", "b", "c"],
    );
    expect(model.predictProba([[1]]).cols).toBe(3);
    expect(() => autoClassifier().fit([[0], [1]], ["a", "b"])).toThrow(/Add rows/);
  });
});
