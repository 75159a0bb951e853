import { Random } from "@sepal/linalg";
import { saveModel, targetEncoder } from "@sepal/models";
import { expect, test } from "vitest";
import { expectClose, fixture, type Json } from "../../../testing/index.js";
import { namesOf, times, trainingOutput } from "./sample.js";

const { tables, targetEncodings } = fixture(import.meta.url, "transformers");
const [training, query] = [tables.text.slice(0, 60), tables.text.slice(60)];

test.each<Json>(targetEncodings)(
  "is scikit-learn's for a $target target, smooth $smooth",
  ({ y, smooth, output, leftOut }) => {
    expectClose(targetEncoder({ smooth }).fit(training, y).transform(query), output);
    // Five groups are five folds, so the rows that each is learnt from are known.
    const groups = times(60, (row) => Math.floor(row / 12));
    expectClose(trainingOutput(targetEncoder({ smooth }), training, y, { groups }), leftOut);
  },
);

test("gives the next step no trace of a row's own target", () => {
  const random = new Random(0);
  const X = times(200, (row) => [`shop ${row % 50}`]);
  const y = times(200, () => random.normal());
  const changed = y.with(7, 1000.5);
  expect(trainingOutput(targetEncoder(), X, changed)[7]).toEqual(
    trainingOutput(targetEncoder(), X, y)[7],
  );
});

test("weighs rows, whatever the weights' scale, and ignores those of weight 0", () => {
  const X = [["a"], ["a"], ["a"], ["b"]];
  const y = [1.5, 4.5, 99.5, 0.5];
  for (const scale of [1, 1e-12, 1e300]) {
    const sampleWeight = [2, 1, 0, 3].map((weight) => weight * scale);
    const encode = (smooth: number): number[][] =>
      targetEncoder({ smooth })
        .fit(X, y, { sampleWeight })
        .transform([["a"], ["new"]])
        .toArray();
    expectClose(encode(0), [[2.5], [1.5]]);
    expectClose(encode(1.5), [[2], [1.5]]);
  }
});

test("keeps its digits under a large offset", () => {
  const { y, output } = targetEncodings.find(({ target }: Json) => target === "continuous");
  const encoded = targetEncoder()
    .fit(
      training,
      y.map((value: number) => value + 1e9),
    )
    .transform(query);
  expectClose(
    [...encoded.data].map((value) => value - 1e9),
    output.flat(),
    1e-6,
  );
});

test("encodes text and leaves numbers, unless told otherwise, and can keep rare texts out", () => {
  const X = times(30, (row) => ({ zip: row % 3, town: row === 0 ? "hamlet" : "city" }));
  const y = times(30, (row) => "abc"[row % 3]);
  const fitted = targetEncoder({ minRows: 2 }).fit(X, y);
  expect(namesOf(fitted.transformToFrame(X))).toEqual([
    "zip",
    "town (mean a)",
    "town (mean b)",
    "town (mean c)",
  ]);
  expect(saveModel(fitted)).not.toContain("hamlet");
  expect(targetEncoder({ select: ["zip"] }).fit(X, y).origins).toEqual([
    "zip",
    "zip",
    "zip",
    "town",
  ]);
  expect(() => targetEncoder().fit(X)).toThrow("targetEncoder needs the target: call fit(X, y).");
});
