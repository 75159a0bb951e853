import * as evaluation from "@sepal/eval";
import { Matrix } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { fc, fixture, type Json } from "../../../testing/index.js";

const {
  groupKFold,
  kFold,
  stratifiedKFold,
  stratifiedShuffleSplit,
  timeSeriesSplit,
  trainTestSplit,
} = evaluation;
const { labels, groups, cases, grouped, single } = fixture(import.meta.url, "splitters");
const listed = (splits: Iterable<evaluation.Split>): number[][][] =>
  Array.from(splits, ({ train, test }) => [[...train], [...test]]);

describe("splitters give scikit-learn's rows, in its order", () => {
  test.each<Json>([...cases, ...grouped])("$name $options on $labels labels", (example) => {
    const splitter: evaluation.Splitter = (evaluation as Json)[example.name](example.options);
    const options = splitter.usesGroups ? { groups } : {};
    expect(listed(splitter.split(labels[example.labels], options))).toEqual(example.splits);
    expect(splitter.nSplits).toBe(example.splits.length);
  });

  test.each<Json>(single)("trainTestSplit $options", ({ options, split }) => {
    const X = labels.text.map((_: string, row: number) => [row]);
    expect(listed([trainTestSplit(X, labels.text, options)])).toEqual([split]);
  });
});

test("stratified folds test each row once, and differ by at most one row of a class", () => {
  const ys = fc.array(fc.nat(3), { minLength: 20, maxLength: 60 });
  fc.assert(
    fc.property(ys, fc.integer({ min: 2, max: 5 }), fc.nat(), (y, nSplits, seed) => {
      const splits = listed(stratifiedKFold({ nSplits, shuffle: true, seed }).split(y));
      expect(splits.flatMap(([, test]) => test).sort((a, b) => a - b)).toEqual([...y.keys()]);
      const counts = splits.map(([, test]) => test.filter((row) => y[row] === y[0]).length);
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    }),
  );
});

test("groupKFold never divides a group, even among more groups than there may be classes", () => {
  const many = Array.from({ length: 6000 }, (_, row) => (row % 3000) / 2);
  for (const { train, test } of groupKFold().split(
    many.map(() => 0),
    { groups: many },
  )) {
    const held = new Set(Array.from(test, (row) => many[row]));
    expect([test.length, train.some((row) => held.has(many[row]))]).toEqual([1200, false]);
  }
});

test("trainTestSplit gives rows in the form that it was given", () => {
  const y = ["a", "b", "c", "d"];
  const options = { shuffle: false };
  const values = Float64Array.of(1, 2, 3, 4);
  const frame = { rowCount: 4, columns: [{ name: "n", kind: "number", values }] } as const;
  expect(trainTestSplit(new Matrix(4, 1, values), y, options).XTest).toEqual(Matrix.from([[4]]));
  expect(trainTestSplit(frame, y, options).XTest.columns[0].values).toEqual(Float64Array.of(4));
  expect(
    trainTestSplit(
      y.map((n) => ({ n })),
      y,
      options,
    ),
  ).toMatchObject({
    XTest: [{ n: "d" }],
    yTrain: ["a", "b", "c"],
  });
});

test.each<[RegExp, () => Iterable<unknown> | unknown]>([
  [/nSplits must be a whole number of at least 2, not 1/, () => kFold({ nSplits: 1 })],
  [/kFold has no option 'folds'/, () => kFold({ folds: 3 } as never)],
  [/5 folds need at least 5 rows, but there are 3/, () => kFold().split([1, 2, 3])],
  [
    /5 rows in the largest class, but there are 3/,
    () => stratifiedKFold().split([0, 0, 0, 1, 1, 1]),
  ],
  [/only one of 'b'/, () => stratifiedShuffleSplit({ testSize: 2 }).split(["a", "a", "a", "b"])],
  [/2 classes needs as many rows on each side/, () => stratifiedShuffleSplit().split([0, 0, 1, 1])],
  [/groupKFold needs \{ groups \}/, () => groupKFold().split([0, 1])],
  [/2 labels, but groups has 1/, () => groupKFold().split([0, 1], { groups: [1] })],
  [/groups has NaN at row index 1/, () => groupKFold().split([0, 1], { groups: [1, Number.NaN] })],
  [/leave none of 4 rows to train on/, () => timeSeriesSplit().split([0, 1, 0, 1])],
  [
    /2 rows cannot give 1 to train on and 2/,
    () => trainTestSplit([[1], [2]], [0, 1], { testSize: 2 }),
  ],
  [/X has 1 rows, but y has 2/, () => trainTestSplit([[1]], [0, 1])],
])("a mistake is named: %s", (message, act) => {
  expect(() => Array.from(act() as Iterable<unknown>)).toThrow(message);
});
