import { Table } from "@sepal/datasets";
import { Random } from "@sepal/linalg";
import {
  autoPrepare,
  decisionTree,
  gradientBoosting,
  logisticRegression,
  pipeline,
  randomForest,
  saveModel,
  selectKBest,
  standardScaler,
} from "@sepal/models";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../testing/index.js";
import { accuracyOf, namesOf, times } from "./sample.js";

const staff = Array.from({ length: 60 }, (_, row) => ({
  id: `staff ${row}`,
  age: row === 0 ? null : 20 + row,
  team: row === 1 ? "Sales " : ["sales", "sales", "legal"][row % 3],
  remote: row % 4 === 0,
}));

describe("alone", () => {
  const fitted = autoPrepare().fit(staff);

  test("fills missing values, also where training had none, and copes with new and retyped categories", () => {
    const query = [
      { id: "new", age: null, team: " SALES", remote: null },
      { id: null, age: 3, team: "kitchen", remote: true },
    ];
    expect(fitted.transform(query).toArray()).toEqual([
      [50, 0, 1, 0],
      [3, 0, 0, 1],
    ]);
  });

  test("does not ask new rows for a column that it, or a later step, has no use for", () => {
    expect(fitted.usedColumns).toEqual(["age", "team", "remote"]);
    const y = staff.map(({ remote }) => remote);
    const narrow = pipeline(
      autoPrepare(),
      standardScaler(),
      selectKBest({ k: 1 }),
      logisticRegression(),
    );
    expect(narrow.fit(staff, y).predict([{ remote: true }, { remote: false }])).toEqual([
      true,
      false,
    ]);
    expect(pipeline(autoPrepare(), gradientBoosting()).fit(staff, y).usedColumns).not.toContain(
      "id",
    );
  });

  test("keeps no text of a name or an id", () => {
    expect(saveModel(fitted)).not.toContain("staff 1");
  });

  test("bounds the width that a many-valued column adds", () => {
    const X = Array.from({ length: 2000 }, (_, row) => [`town ${row % 50}`]);
    expect(autoPrepare().fit(X).transform(X).cols).toBe(32);
    expect(autoPrepare({ maxCategories: 4 }).fit(X).transform(X).cols).toBe(4);
  });

  test("learns nothing from the rows that a table has left behind", () => {
    const others = staff.map((row) => ({ ...row, team: "hidden", age: 999 }));
    const kept = Table.fromRecords([...others, ...staff]).filter(({ age }) => age !== 999);
    expect(saveModel(autoPrepare().fit(kept))).toBe(saveModel(fitted));
  });

  test("standardises numbers on request, and leaves indicators alone", () => {
    const output = autoPrepare({ standardize: true }).fit(staff).transform(staff.slice(1));
    expectClose(output.column(0).reduce((sum, value) => sum + value * value, 0) / 59, 1);
    expect(new Set(output.column(1))).toEqual(new Set([0, 1]));
  });
});

describe("before a model", () => {
  const models = {
    boosting: gradientBoosting({ maxIter: 30 }),
    forest: randomForest({ nEstimators: 20 }),
    logistic: logisticRegression(),
  };

  test.each(Object.entries(models))("lets %s learn from a value's being missing", (_, model) => {
    const X = times(300, (row) => ({ children: row % 4 === 0 ? null : row % 3 }));
    const y = X.map(({ children }) => children === null);
    expect(pipeline(autoPrepare(), model).fit(X, y).predict(X)).toEqual(y);
  });

  test.each(Object.entries(models))("lets %s learn from every one of 400 shops", (_, model) => {
    const random = new Random(1);
    const isLate = times(400, () => random.uniform() < 0.5);
    const X = times(4000, (row) => ({ shop: `s${row % 400}`, weight: random.normal() }));
    const y = X.map((_, row) => isLate[row % 400]);
    expect(accuracyOf(pipeline(autoPrepare(), model).fit(X, y).predict(X), y)).toBeGreaterThan(
      0.99,
    );
  });

  test("gives each model what it takes, and counts the steps between", () => {
    const X = staff.map((row, index) => ({ ...row, age: index < 9 ? null : row.age }));
    const y = X.map(({ remote }) => remote);
    const indicators = ["team=legal", "team=sales"];
    expect(namesOf(pipeline(autoPrepare(), models.boosting).fit(X, y).final)).toEqual(
      Object.keys(X[0]),
    );
    expect(namesOf(pipeline(autoPrepare(), decisionTree()).fit(X, y).final)).toEqual([
      "age",
      ...indicators,
      "remote",
    ]);
    const { steps, final } = pipeline(autoPrepare(), standardScaler(), models.logistic).fit(X, y);
    expect(namesOf(final)).toEqual(["age", ...indicators, "remote", "age=(missing)"]);
    expect(steps[0].origins).toEqual(["age", "team", "team", "remote", "age"]);
  });

  test("keeps each column's position for boosting, past a dropped one, and saves no id", () => {
    const X = times(600, (row) => ({
      id: `order ${row}`,
      region: "nse"[row % 3],
      store: row % 20,
    }));
    const y = X.map(({ store }) => store % 2 === 0);
    const stumps = gradientBoosting({ maxIter: 5, maxDepth: 1, categoricalFeatures: [2] });
    const model = pipeline(autoPrepare(), stumps).fit(X, y);
    expect(model.predict(X)).toEqual(y);
    expect(model.steps[0].dropped).toEqual(["id"]);
    expect(saveModel(model)).not.toContain("order 1");
  });

  test("does not let a model learn noise from a many-valued column's encoding", () => {
    const random = new Random(2);
    const X = times(3000, (row) => ({ shop: `s${row % 600}` }));
    const y = X.map(() => random.uniform() < 0.5);
    const probabilities = pipeline(autoPrepare({ maxCategories: 1 }), models.logistic)
      .fit(X, y)
      .predictProba(X);
    expect(Math.max(...probabilities.data)).toBeLessThan(0.7);
  });

  test("bounds the width however many classes there are", () => {
    const X = times(2000, (row) => ({ shop: `s${row % 200}` }));
    const y = X.map((_, row) => `class ${row % 100}`);
    expect(autoPrepare().fit(X, y).transform(X).cols).toBe(64);
  });

  test.each(Object.entries(models))("lets %s learn from the weekday of a date", (_, model) => {
    const days = times(1500, (day) => ({ day: new Date(Date.UTC(2020, 0, 1 + day)) }));
    const y = days.map(({ day }) => day.getUTCDay() === 3);
    const fitted = pipeline(autoPrepare({ standardize: true }), model).fit(
      days.slice(0, 1400),
      y.slice(0, 1400),
    );
    expect(fitted.predict(days.slice(1400))).toEqual(y.slice(1400));
  });

  test.each(Object.entries(models))(
    "lets %s learn from free text, and not from names",
    (_, model) => {
      const random = new Random(3);
      const word = (): string => `w${random.integer(60)}`;
      const y = times(500, (row) => row % 2 === 0);
      const X = y.map((isHappy, row) => ({
        name: `Smith${row}, Mrs. Anna Maria`,
        address: `person.${row}@mail.example.org`,
        comment: `${word()} ${word()} ${isHappy ? "lovely" : "awful"} ${word()}`,
      }));
      const fitted = pipeline(autoPrepare(), model).fit(X.slice(0, 400), y.slice(0, 400));
      expect(fitted.steps[0].dropped).toEqual(["name", "address"]);
      expect(autoPrepare().fit(X).dropped).toEqual(["name", "address"]);
      expect(fitted.predict(X.slice(400))).toEqual(y.slice(400));
      expect(fitted.explain(X.slice(0, 1)).features).toEqual(["name", "address", "comment"]);
      expect(saveModel(fitted).toLowerCase()).not.toContain("anna");
    },
  );
});
