import { Matrix } from "@sepal/linalg";
import {
  decisionTree,
  gaussianNB,
  kNeighbors,
  mlp,
  oneHot,
  pipeline,
  randomForest,
} from "@sepal/models";
import { describe, expect, test } from "vitest";
import { edgeCase, expectClose, type Json } from "../../../testing/index.js";

const X = [[1], [2], [3], [4]];
const fit = (input: Json, y: Json, options?: Json): Json => gaussianNB().fit(input, y, options);

describe("options", () => {
  test("an unknown or invalid one is refused when the spec is made", () => {
    expect(() => randomForest({ n_estimators: 5 } as Json)).toThrow(
      /no option 'n_estimators'. Its options are nEstimators/,
    );
    expect(() => randomForest({ nEstimators: 0.5 })).toThrow(
      /nEstimators must be a whole number from 1 to 100000, not 0.5/,
    );
    expect(() => fit(X, [0, 0, 1, 1], { weights: [] })).toThrow("fit has no option 'weights'");
  });

  test("a spec keeps its own copy of an array", () => {
    const hiddenLayerSizes = [3];
    const spec = mlp({ hiddenLayerSizes });
    hiddenLayerSizes.push(4);
    expect(spec.options.hiddenLayerSizes).toEqual([3]);
  });
});

describe("labels", () => {
  test("text is sorted by code point", () => {
    expect(fit(X, ["😀", "ｚ", "a", "B"]).classes).toEqual(["B", "a", "ｚ", "😀"]);
  });

  test.each([
    [[0, 1, null, 1], /null at row index 2. Leave out/],
    [[0, 1, "1", 1], /mix of number and string labels/],
    [[0, 1, 2.5, 1], /2.5 at row index 2, so it looks continuous/],
    ["0101", /must be an array of labels/],
  ])("%j is refused", (y, message) => {
    expect(() => fit(X, y)).toThrow(message);
  });

  test("more classes than the limit are named as a continuous target", () => {
    const y = Int32Array.from({ length: 5000 }, (_, row) => row);
    expect(() => fit(new Matrix(5000, 1), y)).toThrow(/looks continuous.*limit is 1,000/);
  });
});

describe("weights", () => {
  const y = ["a", "a", "a", "b"];

  test("classWeight multiplies sampleWeight, and balances the weighted totals", () => {
    const sampleWeight = [1, 1, 2, 2];
    expectClose(
      gaussianNB({ classWeight: { b: 6 } }).fit(X, y, { sampleWeight }).priors,
      [0.25, 0.75],
    );
    expectClose(
      gaussianNB({ classWeight: "balanced" }).fit(X, y, { sampleWeight }).priors,
      [0.5, 0.5],
    );
  });

  test("bad ones are refused and located", () => {
    expect(() => gaussianNB({ classWeight: { B: 2 } }).fit(X, y)).toThrow(
      "classWeight names 'B', but the classes are 'a', 'b'.",
    );
    expect(() => fit(X, y, { sampleWeight: [1, -1, 1, 1] })).toThrow(/-1 at row index 1/);
    expect(() => fit(X, y, { sampleWeight: [0, 0, 0, 0] })).toThrow(
      /Every training row has weight 0/,
    );
    expect(() =>
      pipeline(oneHot(), kNeighbors()).fit(X, y, { sampleWeight: [1, 1, 1, 1] }),
    ).toThrow(/kNeighbors cannot use sample weights/);
  });
});

describe("input", () => {
  test("booleans, dates and bigints are numbers to a model", () => {
    const rows = [0, 1].map((n) => ({ flag: n === 1, when: new Date(n * 1000), count: BigInt(n) }));
    expect(fit(rows, [0, 1]).means).toEqual([
      [0, 0, 0],
      [1, 1000, 1],
    ]);
  });

  test("text is refused by a model that needs numbers, with the remedy", () => {
    expect(() => fit([{ a: "x" }, { a: "y" }], [0, 1])).toThrow(
      /column 'a' \(index 0\) holds text. Put autoPrepare/,
    );
  });

  test("a column of text may later hold only digits, and one of numbers only text that is a number", () => {
    const byText = pipeline(oneHot(), decisionTree()).fit(
      [{ a: "7" }, { a: "x" }],
      ["seven", "ex"],
    );
    expect(byText.predict([{ a: 7 }])).toEqual(["seven"]);
    const byNumber = decisionTree().fit([{ a: 7 }, { a: 8 }], [0, 1]);
    expect(byNumber.predict([{ a: "8" }])).toEqual([1]);
    expect(() => byNumber.predict([{ a: "7b" }])).toThrow(
      /fitted on numbers in column 'a'.*row index 0 has '7b'/,
    );
  });

  test("one flat row, and no rows, are refused with the cause", () => {
    expect(() => fit(X, [0, 0, 1, 1]).predict([1])).toThrow(/One row is written \[\[1, 2, 3\]\]/);
    expect(() => fit([], [])).toThrow(/0 rows/);
  });

  edgeCase("ragged-rows", ({ input }) => {
    expect(() => randomForest().fit(input.X, input.y)).toThrow(
      /Row index 1 has length 2, but the expected length is 3/,
    );
  });

  edgeCase("infinity-in-features", ({ input }) => {
    const rows = input.X.map((row: unknown[]) => row.map(Number));
    expect(() => fit(rows, input.y)).toThrow(/infinity at row index 1, column index 1/);
  });

  edgeCase("columns-reordered", ({ input, expect: expected }) => {
    const records = (names: string[], rows: number[][]): object[] =>
      rows.map((row) => Object.fromEntries(names.map((name, col) => [name, row[col]])));
    const model = fit(records(input.columns, input.X), input.y);
    expect(model.predict(records(input.queryColumns, input.query))).toEqual(expected.predict);
  });
});

test("input is searched to its last cell for gaps and infinity", () => {
  for (let col = 0; col < 19; col++) {
    const row = (value: number): number[][] => [new Array<number>(19).fill(1e308).with(col, value)];
    expect(() => gaussianNB().fit(row(-1 / 0), [0])).toThrow(
      `infinity at row index 0, column index ${col}.`,
    );
    expect(() => gaussianNB().fit(row(Number.NaN), [0])).toThrow(
      `one at row index 0, column index ${col}.`,
    );
  }
});
