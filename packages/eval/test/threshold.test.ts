import { crossValidate, customMetric, f1, fBeta, recall, rocAuc, tuneThreshold } from "@sepal/eval";
import { gaussianNB, loadModel, saveModel, thresholded } from "@sepal/models";
import { expect, test } from "vitest";
import { known, shifted } from "./data.js";

const { X, y } = shifted(300, 2, 30, 1.2);

test("thresholded predicts the positive class from the threshold upwards, else the likeliest other", () => {
  const plain = gaussianNB().fit(known.X, known.y).predictProba(known.X).toArray();
  const threshold = plain[0][1];
  const model = thresholded({ estimator: gaussianNB(), threshold, positive: 1 }).fit(
    known.X,
    known.y,
  );
  expect(model.predict(known.X)).toEqual(
    plain.map(([a, b, c]) => (b >= threshold ? 1 : a >= c ? 0 : 2)),
  );
  expect(model.explain(known.X)).toEqual(model.estimator.explain(known.X));
});

test("no threshold scores better out of fold than the one chosen", async () => {
  const metric = fBeta({ beta: 2 });
  const { truth, probabilities } = (await crossValidate(gaussianNB(), X, y)).predictions;
  const scores = [...probabilities.column(1)];
  const scoreAt = (threshold: number): number =>
    metric(
      truth,
      scores.map((score) => score >= threshold),
    );
  const model = tuneThreshold(gaussianNB(), { metric }).fit(X, y);
  expect(model.bestScore).toBe(Math.max(...scores.map(scoreAt)));
  expect(model.results.map(({ params }) => scoreAt(params.threshold))).toEqual(
    model.results.map(({ score }) => score),
  );
  expect(model.bestParams).toEqual({ threshold: model.threshold });
});

test("it finds more of a rare class, and its threshold is saved with the model", async () => {
  const tuned = tuneThreshold(gaussianNB());
  const metrics = { recall: recall() };
  const [before, after] = await Promise.all(
    [gaussianNB(), tuned].map((estimator) => crossValidate(estimator, X, y, { metrics })),
  );
  expect(after.pooled.recall).toBeGreaterThan(before.pooled.recall + 0.2);
  const model = tuned.fit(X, y);
  expect(loadModel(saveModel(model)).predict(X)).toEqual(model.predict(X));
});

test("the metric's positive class serves, though it sorts first", () => {
  const names = y.map((isPositive) => (isPositive ? "fraud" : "ok"));
  const model = tuneThreshold(gaussianNB(), { metric: f1({ positive: "fraud" }) }).fit(X, names);
  const same = tuneThreshold(gaussianNB(), { metric: f1() }).fit(X, y);
  expect(model.predict(X).map((name) => name === "fraud")).toEqual(same.predict(X));
  expect(() => tuneThreshold(gaussianNB()).fit(X, names)).toThrow(
    /which of 'fraud', 'ok' is the positive/,
  );
});

test("of equally good thresholds, that nearest 0.5 wins", () => {
  const metric = customMetric(() => 1, { higherIsBetter: false });
  expect(
    tuneThreshold(gaussianNB(), { metric, thresholds: [0.1, 0.6, 0.9] }).fit(X, y).threshold,
  ).toBe(0.6);
});

test("a metric that no threshold changes is refused, and so are rows with no positive", () => {
  expect(() => tuneThreshold(gaussianNB(), { metric: rocAuc() })).toThrow(
    /cannot choose by rocAuc/,
  );
  expect(() =>
    tuneThreshold(gaussianNB()).fit(
      X,
      y.map(() => false),
    ),
  ).toThrow(/no row of the positive class/);
});
