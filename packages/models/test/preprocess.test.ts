import {
  affine,
  clipToRange,
  type FittedTransformer,
  fScores,
  imputer,
  loadModel,
  minMaxScaler,
  oneHot,
  saveModel,
  selectKBest,
  signedLog,
  standardScaler,
} from "@sepal/models";
import { expect, test } from "vitest";
import { edgeCase, expectClose, fc, fixture, type Json } from "../../../testing/index.js";

const { tables, y, weights, cases, lines } = fixture(import.meta.url, "transformers");
const factories: Json = {
  affine,
  imputer,
  minMaxScaler,
  oneHot,
  selectKBest,
  signedLog,
  standardScaler,
};

const reloaded = <T extends FittedTransformer>(fitted: T): T => loadModel(saveModel(fitted));

test.each<Json>(cases)("$kind is scikit-learn's for $options on $table", (expected) => {
  const table = tables[expected.table];
  const sampleWeight = expected.weighted ? weights : undefined;
  const fitted = factories[expected.kind](expected.options).fit(table.slice(0, 60), y, {
    sampleWeight,
  });
  expectClose(fitted.transform(table.slice(60)), expected.output);
  if (expected.scores) expectClose(fScores(table.slice(0, 60), y), expected.scores);
});

test("the median is that of a sort", () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 80 }),
      (values) => {
        const sorted = values.toSorted((a, b) => a - b);
        const median = (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
        expectClose(
          imputer({ strategy: "median" }).fit(values.map((value) => [value])).statistics,
          [median],
        );
      },
    ),
  );
});

test("imputer fills text with the most frequent, and will not average it", () => {
  const X = [["b"], ["a"], ["b"], [null]];
  const { categories, values } = imputer({ strategy: "mostFrequent" })
    .fit(X)
    .transformToFrame([["z"], [null]]).columns[0];
  expect(Array.from(values, (code) => categories?.[code])).toEqual(["z", "b"]);
  expect(() => imputer().fit(X)).toThrow(/column index 0, which holds text, with a mean/);
});

test("oneHot treats small whole numbers as it does any others", () => {
  const cell = fc.constantFrom(0, -0, 1, 2, 5, -1, 0.5, 2 ** 32, Number.NaN);
  fc.assert(
    fc.property(fc.array(cell, { minLength: 1, maxLength: 12 }), (values) => {
      const [codes, fractions] = [0, 0.25].map((shift) => values.map((value) => [value + shift]));
      const signed = values.map((value) => [value]);
      const expected = oneHot().fit(fractions).transform(fractions);
      expect(oneHot().fit(codes).transform(signed)).toEqual(expected);
      expect(oneHot().fit(signed).transform(codes)).toEqual(expected);
    }),
  );
});

test("oneHot refuses an output that is past the limits", () => {
  const ids = Array.from({ length: 20_000 }, (_, row) => [`id ${row}`]);
  expect(() => oneHot().fit(ids).transform(ids)).toThrow(/maxCategories.*400,000,000 cells/);
});

edgeCase("scaler-constant-inexact", ({ input, expect: expected }) => {
  expectClose(standardScaler().fit(input.X).transform(input.query), expected.transform);
});

edgeCase("minmax-constant-and-missing", ({ input, expect: expected }) => {
  expectClose(minMaxScaler().fit(input.X).transform(input.query), expected.transform);
});

edgeCase("imputer-empty-column-dropped", ({ input, expect: expected }) => {
  const fitted = imputer({ strategy: "median" }).fit(input.X);
  expectClose(fitted.transform(input.query), expected.transform);
  expect(fitted.warnings).toEqual([expect.stringContaining("dropped column index 0")]);
});

edgeCase("imputer-empty-column-kept", ({ input, expect: expected }) => {
  const fitted = imputer({ strategy: "median", keepEmptyFeatures: true }).fit(input.X);
  expectClose(fitted.transform(input.query), expected.transform);
});

edgeCase("imputer-nan-survives-save", ({ input, expect: expected }) => {
  const fitted = reloaded(imputer().fit(input.X));
  expect(fitted.statistics).toEqual([Number.NaN, 2]);
  expectClose(fitted.transform(input.query), expected.transform);
});

edgeCase("onehot-builtin-names", ({ input, expect: expected }) => {
  const fitted = oneHot({ handleUnknown: "ignore" }).fit(input.X);
  for (const each of [fitted, reloaded(fitted)]) {
    expect(each.categories).toEqual(expected.categories);
    expectClose(each.transform(input.query), expected.transform);
  }
});

edgeCase("onehot-unseen-refused", ({ input }) => {
  expect(() => oneHot().fit(input.X).transform(input.query)).toThrow(
    /category 'valueOf'.*column index 0/,
  );
});

for (const id of ["kbest-constant-and-perfect", "kbest-large-offset"]) {
  edgeCase(id, ({ params, input, expect: expected }) => {
    const fitted = selectKBest({ k: params.k }).fit(input.X, input.y);
    for (const each of [fitted, reloaded(fitted)]) {
      expectClose(each.scores, expected.scores);
      expect(each.selected).toEqual(expected.selected);
    }
  });
}

test("signedLog is within rounding of log1p, at any size", () => {
  fc.assert(
    fc.property(
      fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 1 }),
      (values) => {
        const X = values.map((value) => [value]);
        signedLog()
          .fit(X)
          .transform(X)
          .data.forEach((result, row) => {
            const expected = Math.sign(values[row]) * Math.log1p(Math.abs(values[row]));
            expect(Math.abs(result - expected)).toBeLessThanOrEqual(
              4 * Number.EPSILON * Math.abs(expected),
            );
          });
      },
    ),
  );
});

test("F scores for a numeric target are scikit-learn's f_regression, at any offset", () => {
  const X = tables.plain.slice(0, 60);
  expectClose(fScores(X, lines.y), lines.scores);
  expectClose(
    fScores(
      X,
      lines.y.map((value: number) => value + 1e6 + 0.5),
    ),
    lines.scores,
    1e-6,
  );
  expectClose(
    selectKBest({ k: 2 }).fit(X, lines.y).transform(tables.plain.slice(60)),
    lines.output,
  );
});

test("clipToRange keeps to the training range and its margin, and leaves missing values", () => {
  const fitted = clipToRange({ margin: 0.5 }).fit([
    [0, null],
    [10, null],
  ]);
  const rows = [
    [-100, 7],
    [12, -7],
    [100, null],
  ];
  expect(fitted.transform(rows).toArray()).toEqual([
    [-5, 7],
    [12, -7],
    [15, Number.NaN],
  ]);
});
