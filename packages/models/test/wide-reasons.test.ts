// Contributions of a blend whose members have none of their own, on a table of many columns.
import { Matrix } from "@sepal/linalg";
import * as models from "@sepal/models";
import { defineRegressor, rules } from "@sepal/models/contract";
import { blended } from "@sepal/models/internal";
import { expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { assertCompilesAlike } from "../dist/conformance/answer-checks.js";
import { blobs } from "./sample.js";

const { X, y } = blobs(12, 1500, 2);

test("the predictions are bounded, the parts add up, and the columns that matter get their own", () => {
  const formula = (row: ArrayLike<number>): number => 5 * row[3] - 7 * row[700] + 3 * row[1499];
  let predicted = 0;
  const opaque = defineRegressor({
    kind: "opaque",
    options: {},
    fit: () => null,
    predict: (_, { rows, cols, data }) => {
      predicted += rows;
      return new Float64Array(rows).map((_, row) => formula(data.subarray(row * cols)));
    },
    saved: () => rules.oneOf(null),
  });
  const model = blended({ members: [opaque()], weights: [1] }).fit(X, y);
  const { base, contributions } = model.explain(X);
  expect(predicted).toBeLessThanOrEqual(1 + 2 * 128 * X.length);
  for (const [at, row] of X.entries()) {
    const parts = contributions[0].row(at);
    expectClose(parts[3] + parts[700] + parts[1499] + base[0], formula(row));
    expect(parts.filter(Boolean).length).toBeLessThanOrEqual(3);
  }
});

test("a network beside a baseline adds up, whichever rows come along, and compiles alike", async () => {
  const members = [models.mlp({ hiddenLayerSizes: [2], maxIter: 2 }), models.baseline()];
  const model = blended({ members, weights: [0.5, 0.5] }).fit(X, y) as models.Model;
  const { base, contributions } = model.explain(X.slice(0, 3));
  const parts = contributions[1].row(2);
  expectClose(
    parts.reduce((sum, part) => sum + part, base[1]),
    model.predictProba([X[2]]).data[1],
  );
  expect(model.explain([X[2]]).contributions[1].row(0)).toEqual(parts);
  await assertCompilesAlike(model, [X[2]]);
});

test("a baseline is all base", () => {
  for (const spec of [models.baseline(), models.baselineRegressor()]) {
    const { base, contributions } = (spec as models.Estimator).fit(X, y).explain([X[0]]);
    expect(base.at(-1)).toBe(0.5);
    expect(contributions.some(({ data }) => data.some(Boolean))).toBe(false);
  }
});

test("one row's reasons take a few calls, and no contributions that are then thrown away", () => {
  const counts = { calls: 0, explained: 0 };
  const counting = defineRegressor({
    kind: "counting",
    options: {},
    fit: () => null,
    predict: (_, { rows, cols, data }) => {
      counts.calls++;
      return new Float64Array(rows).map((_, row) => data[row * cols]);
    },
    explain: (_, { rows, cols }) => {
      counts.explained += rows;
      return { scale: "value", base: [0], values: [new Matrix(rows, cols)] };
    },
    saved: () => rules.oneOf(null),
  });
  const narrow = X.map((row) => row.slice(0, 40));
  const members = [models.pipeline(models.pca({ nComponents: 2 }), counting())];
  const model = blended({ members, weights: [1] }).fit(narrow, y) as models.RegressionModel;
  expect(model.predictOne(narrow[0], { reasons: 3 }).reasons).toHaveLength(3);
  // The row itself, the reference row, and all that lie between them.
  expect(counts).toEqual({ calls: 3, explained: 0 });
});
