import {
  checkLaterRows,
  crossValidate,
  findModelName,
  foldsFor,
  fromRecipe,
  holdOutFor,
  modelNamesFor,
  type Problem,
  recipeFor,
  type Split,
  sampleOf,
  stratifiedGroupKFold,
  toProblem,
  trainTestSplit,
} from "@sepal/eval";
import { formatMessage, Random } from "@sepal/linalg";
import { describe, expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { frame } from "./frames.js";

const noise = (row: number, col = 0): number => new Random(1000 * row + col).uniform();
const day = (days: number): Date => new Date(Date.UTC(2023, 0, 1 + days));
const valuesAt = <T>(values: ArrayLike<T>, rows: Int32Array): T[] =>
  Array.from(rows, (row) => values[row]);
const allSplits = (problem: Problem): Split[] => [
  holdOutFor(problem),
  ...foldsFor(problem).split(problem.y),
];

function expectWholeGroups(groups: ArrayLike<number>, { train, test }: Split): void {
  const trained = new Set(valuesAt(groups, train));
  expect(valuesAt(groups, test).filter((group) => trained.has(group))).toEqual([]);
  expect(Math.min(train.length, test.length)).toBeGreaterThan(0);
}

describe("stratifiedGroupKFold", () => {
  test("tests every row once, and never divides a group", () => {
    const rows = fc.array(fc.tuple(fc.nat(12), fc.nat(2)), { minLength: 10, maxLength: 60 });
    fc.assert(
      fc.property(rows, (pairs) => {
        const [groups, y] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
        fc.pre(new Set(groups).size >= 3);
        const splits = [...stratifiedGroupKFold({ nSplits: 3 }).split(y, { groups })];
        for (const split of splits) expectWholeGroups(groups, split);
        expect(splits.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual([
          ...y.keys(),
        ]);
      }),
    );
  });

  test("gives each fold its share of a rare class, and other groups on each repeat", () => {
    const groups = Array.from({ length: 300 }, (_, row) => row % 100);
    const y = groups.map((group) => group < 10);
    const splits = [...stratifiedGroupKFold({ nRepeats: 2 }).split(y, { groups })];
    const sizes = splits.map(({ test }) => [test.length, valuesAt(y, test).filter(Boolean).length]);
    expect(sizes).toEqual(Array(10).fill([60, 6]));
    expect(splits[0].test).not.toEqual(splits[5].test);
  });
});

describe("a problem's splits", () => {
  test("hold out the rows of a stratified trainTestSplit, and let the only row of a class train", () => {
    const problem = toProblem(frame(90, { a: noise, y: (row) => row % 3 }));
    const { test } = trainTestSplit(problem.X, problem.y, { stratify: true, seed: 4 });
    expect(holdOutFor(problem, { seed: 4 }).test).toEqual(test);
    const lone = holdOutFor(toProblem(frame(21, { a: noise, y: (row) => (row ? row % 2 : 7) })));
    expect(lone.train).toContain(0);
    expect(formatMessage(lone.warnings[0])).toMatch(/says nothing of 7/);
    expect(sampleOf(problem, 30).y.filter((label) => label === 1)).toHaveLength(10);
  });

  test("are as many as a short table allows", () => {
    const problem = toProblem(frame(6, { a: noise, y: (row) => row % 2 }));
    expect(foldsFor(problem).nSplits).toBe(3);
    expect(() => foldsFor(problem, { cv: 4 })).toThrow(/largest has 3 rows. Lower the `cv` option/);
  });

  test.each([
    ["classes", (row: number) => noise(row, 1) < 0.3],
    ["a number", (row: number) => noise(row, 1)],
  ])("keep groups whole, and times in order, for %s", (_, y) => {
    const table = frame(400, {
      a: noise,
      user_id: (row) => row % 40,
      when: (row) => day((row * 7) % 31),
      y,
    });
    const grouped = toProblem(table);
    const timed = toProblem(table, { time: "when" });
    for (const split of [...allSplits(grouped), ...allSplits(timed)]) {
      expectWholeGroups(grouped.groups as Int32Array, split);
    }
    for (const { train, test } of allSplits(timed)) {
      const [before, after] = [train, test].map((rows) => valuesAt(table.columns[2].values, rows));
      expect(Math.max(...before)).toBeLessThan(Math.min(...after));
    }
  });

  test("do not let a forest score on noise by knowing a patient", async () => {
    const trait = (col: number) => (row: number) =>
      noise(row % 100, col) + noise(row, col + 4) / 100;
    const { X, y, groups, ...rest } = toProblem(
      frame(600, {
        patient_id: (row) => `P${row % 100}`,
        a: trait(1),
        b: trait(2),
        y: (row) => noise(row % 100) < 0.5,
      }),
    );
    const forest = fromRecipe(recipeFor("randomForest", rest.task), {
      options: { nEstimators: 10 },
    });
    const honest = await crossValidate(forest, X, y, {
      cv: foldsFor({ ...rest, y, groups }),
      groups,
    });
    expect(honest.pooled.accuracy).toBeLessThan(0.65);
    expect((await crossValidate(forest, X, y)).pooled.accuracy).toBeGreaterThan(0.85);
  });
});

test("the latest rows are worse only where the data changes over time", async () => {
  const tree = fromRecipe(recipeFor("decisionTree", "classification"));
  const check = (changesAt: number): ReturnType<typeof checkLaterRows> => {
    const y = (row: number): boolean => noise(row) > 0.5 !== row > changesAt;
    const born = (row: number): Date => day(-9000 - Math.floor(5000 * noise(row, 1)));
    return checkLaterRows(tree, toProblem(frame(600, { born, when: day, a: noise, y })));
  };
  const changed = await check(460);
  expect(changed).toMatchObject({
    column: "when",
    isWorse: true,
    problem: { time: { column: "when" } },
  });
  expect(changed?.later).toBeLessThan(0.2);
  expect(changed?.shuffled).toBeGreaterThan(0.8);
  expect((await check(600))?.isWorse).toBe(false);
  expect(await checkLaterRows(tree, changed?.problem as Problem)).toBeUndefined();
});

describe("recipes", () => {
  test.each(["classification", "regression"] as const)(
    "for %s take text, dates and missing values",
    (task) => {
      const table = frame(40, {
        a: (row) => (row % 7 ? noise(row) : null),
        town: (row) => "pqr"[row % 3],
        when: day,
        y: (row) => row % 2,
      });
      const { X, y } = toProblem(table, { task });
      for (const name of modelNamesFor(task)) {
        const estimator = fromRecipe(recipeFor(name, task), { seed: 1 });
        expect([estimator.task.name, estimator.fit(X, y).predict(X).length], name).toEqual([
          task,
          40,
        ]);
      }
    },
  );

  test("are found by any spelling, and refused for the wrong task", () => {
    const names = ["random-forest", "forest", "RandomForestRegressor", "toString"].map(
      findModelName,
    );
    expect(names).toEqual(["randomForest", "randomForest", "randomForest", undefined]);
    expect(() => recipeFor("gaussianNB", "regression")).toThrow(
      /cannot predict a number.*baseline/,
    );
  });
});
