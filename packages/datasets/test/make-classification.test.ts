import { makeClassification } from "@sepal/datasets";
import { expect, test } from "vitest";

test("a seed fixes the table, and another seed changes it", () => {
  expect(makeClassification({ seed: 3 })).toEqual(makeClassification({ seed: 3 }));
  expect(makeClassification({ seed: 3 }).X).not.toEqual(makeClassification({ seed: 4 }).X);
});

test("classes have the sizes that their weights ask for, in shuffled rows", () => {
  const { X, y } = makeClassification({ rows: 1000, features: 7, weights: [7, 2, 1], noise: 0 });
  expect([X.rows, X.cols]).toEqual([1000, 7]);
  expect([0, 1, 2].map((c) => y.filter((label) => label === c).length)).toEqual([700, 200, 100]);
  expect(y).not.toEqual(y.toSorted());
});

test("clusters lie on distinct corners, and each belongs to one class", () => {
  const options = { rows: 600, features: 3, classes: 3, noise: 0, separation: 100 };
  const { X, y } = makeClassification(options);
  const corners = X.toArray().map((row) => row.map(Math.sign).join());
  expect(new Set(corners).size).toBe(6);
  expect(new Set(corners.map((corner, i) => `${corner} ${y[i]}`)).size).toBe(6);
});

test("noise redraws that share of the labels", () => {
  const { y } = makeClassification({ rows: 10_000, features: 2, weights: [1, 0], noise: 0.2 });
  expect(y.filter(Boolean).length / y.length).toBeCloseTo(0.1, 1.7);
});

test.each([
  [{ rows: 0 }, "rows must be a whole number of at least 1, not 0."],
  [{ nSamples: 5 }, "makeClassification has no option 'nSamples'. Its options are rows,"],
  [{ classes: 5, informative: 3 }, "need `informative` to be at least 4, not 3."],
  [{ features: 3, informative: 4 }, "need `features` to be at least 4, not 3."],
  [{ classes: 3, weights: [1, 2] }, "`weights` has 2 values, but there are 3 classes."],
  [{ rows: 1e9 }, "the limit is 50,000,000"],
])("%o is refused", (options, message) => {
  expect(() => makeClassification(options as never)).toThrow(message);
});
