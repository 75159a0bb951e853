import { readFileSync } from "node:fs";
import { readTable } from "@sepal/datasets/node";
import { Matrix, Random } from "@sepal/linalg";
import {
  autoPrepare,
  baselineRegressor,
  type ColumnProfile,
  linearRegression,
  loadModel,
  pipeline,
  type RegressionModel,
  ridge,
  saveModel,
} from "@sepal/models";
import { withMetadata } from "@sepal/models/internal";
import { describe, expect, test } from "vitest";
import { dataTest } from "../../../testing/index.js";
import { autoRegressor, drift, driftMonitor, withProfile } from "../src/index.js";

const DAY = 86_400_000;
const WORDS = "the parcel was late and very good but it broke again so we sent one back".split(" ");

type Row = Record<string, unknown>;

function customers(count: number, seed: number): Row[] {
  const random = new Random(seed);
  const oneOf = (texts: readonly string[]): string => texts[random.integer(texts.length)];
  return Array.from({ length: count }, (_, row) => ({
    email: `person${seed}-${row}@example.com`,
    miles: Math.exp(random.normal(3)),
    age: 18 + random.integer(60),
    refund: random.integer(10) === 0 ? 1 + random.integer(50) : 0,
    rating: random.integer(5) === 0 ? null : random.integer(11) / 10,
    member: random.integer(3) === 0,
    plan: oneOf(["basic", "basic", "basic", "plus", "pro"]),
    region: oneOf(["north", "south", "east", "west"]),
    shop: `shop${random.integer(120)}`,
    ordered: new Date((19_000 + random.integer(365)) * DAY),
    comment: Array.from({ length: 6 + random.integer(10) }, () => oneOf(WORDS)).join(" "),
  }));
}

const training = customers(600, 0);
const y = training.map((row) => 3 * Number(row.age) + Number(row.miles));
const plain = pipeline(autoPrepare(), ridge()).fit(training, y);
const model = loadModel(saveModel(withProfile(plain, training)));
const later = customers(300, 1);

function changed(change: (row: Row, at: number) => Row): Row[] {
  return later.map((row, at) => ({ ...row, ...change(row, at) }));
}

function columnOf(name: string, of: RegressionModel = model): ColumnProfile {
  return of.metadata.profile?.columns.find((column) => column.name === name) as ColumnProfile;
}

function normals(rows: number, cols: number, random: Random, mean = 0): Matrix {
  return new Matrix(
    rows,
    cols,
    new Float64Array(rows * cols).map(() => random.normal(mean)),
  );
}

describe("a profile", () => {
  test("has each used column's range, typical value and importance", () => {
    expect(model.metadata.profile?.columns.map(({ name }) => name)).toEqual(model.usedColumns);
    expect(columnOf("age")).toMatchObject({ low: 10, high: 80, missing: 0 });
    expect(Math.abs(Number(columnOf("age").typical) - 47.5)).toBeLessThan(4);
    expect(columnOf("plan").typical).toBe("basic");
    expect(columnOf("member").typical).toBe(0);
    expect(columnOf("rating").missing).toBeCloseTo(0.2, 1);
    expect(columnOf("age").importance).toBeGreaterThan(columnOf("miles").importance);
    expect(columnOf("age").importance + columnOf("miles").importance).toBeGreaterThan(0.95);
    expect(model.predict(later)).toEqual(plain.predict(later));
  });

  test("holds no name, rare category or extreme value", () => {
    const rows = training.map((row, at) => ({
      ...row,
      miles: at === 0 ? 987_654.321 : row.miles,
      plan: at < 9 ? "secret" : row.plan,
      region: at < 30 ? "one person's" : row.region,
      rating: at < 4 ? 4242 : null,
    }));
    const groups = rows.map((_, at) => (at < 30 ? 0 : at));
    const fitted = pipeline(autoPrepare(), ridge()).fit(rows, y);
    const { profile } = withProfile(fitted, rows, { groups }).metadata;
    expect(JSON.stringify(profile)).not.toMatch(/example|secret|person|98765|4242/);
  });

  test("finds the columns that matter among more than can be shuffled one by one", () => {
    const X = normals(400, 300, new Random(0));
    const target = Array.from(X.column(7), (value, row) => value + X.data[row * 300 + 211]);
    const wide = withProfile(linearRegression().fit(X, target), X);
    expect(columnOf("x7", wide).importance + columnOf("x211", wide).importance).toBeCloseTo(1);
  });

  test.each([
    [[5]],
    [[-1e308, 1e308]],
    [[5e-324, 1e-323]],
    [[0.1, 0.3, -0.7]],
    [[1e15, 1e15 + 1]],
    [[new Date(-8.64e15), new Date(8.64e15)]],
    [[new Date(1_700_000_000_123), new Date(1_700_000_000_456)]],
  ])("of %j saves, spans the values and fits them", (values) => {
    const rows = Array.from({ length: 30 }, (_, at) => ({ x: values[at % values.length] }));
    const mean = pipeline(baselineRegressor()).fit(rows, y.slice(0, 30));
    const loaded = loadModel(saveModel(withProfile(mean, rows)));
    expect(columnOf("x", loaded).low).toBeLessThanOrEqual(Math.min(...values.map(Number)));
    expect(columnOf("x", loaded).high).toBeGreaterThanOrEqual(Math.max(...values.map(Number)));
    expect(drift(loaded, rows).changes).toEqual([]);
  });

  test.each([
    { name: "other" },
    { kind: "date", low: -1e16 },
    { missing: 2 },
    { low: 1000 },
    { high: undefined },
    { typical: "old" },
    { spread: { zeros: 0, cuts: [2, 1], shares: [0.1, 0.2] } },
    { spread: { zeros: 0, cuts: [1], shares: [] } },
  ])("with %j is refused", (fault) => {
    const columns = [{ ...columnOf("age"), ...fault } as ColumnProfile];
    const damaged = withMetadata(plain, { profile: { rows: 600, columns } });
    expect(() => saveModel(damaged)).toThrow("metadata.profile");
  });

  test("comes with an automatic model, and is saved with its estimate", () => {
    const rows = training.slice(0, 150).map(({ age, miles, plan }) => ({ age, miles, plan }));
    const auto = autoRegressor({ effort: "quick" }).fit(rows, y.slice(0, 150));
    const loaded = loadModel(saveModel(auto));
    expect(loaded.estimate).toEqual(auto.estimate);
    expect(loaded.estimate.score).toBeLessThan(loaded.estimate.baseline);
    expect(loaded.metadata.profile).toEqual(withProfile(auto, rows).metadata.profile);
    const { estimate } = auto;
    expect(withProfile(plain, training, { estimate }).estimate).toEqual(estimate);
  });
});

describe("drift", () => {
  test("raises no alarm on rows like the training rows, however few", () => {
    for (const size of [0, 1, 2, 5, 30, 300])
      for (let seed = 1; seed <= 10; seed++)
        expect(drift(model, customers(size, seed))).toEqual({ rows: size, changes: [] });
  });

  test("lets dates move on, and numbers pass through single precision", () => {
    const rows = changed(({ ordered, rating }) => ({
      ordered: new Date(Number(ordered) + 900 * DAY),
      rating: rating === null ? null : Math.fround(Number(rating)),
    }));
    expect(drift(model, rows).changes).toEqual([]);
  });

  test("passes over a trifle in very many rows, and finds half a standard deviation", () => {
    const random = new Random(0);
    const X = normals(30_000, 1, random);
    const fitted = withProfile(linearRegression().fit(X, X.data), X);
    expect(drift(fitted, normals(100_000, 1, random, 0.15)).changes).toEqual([]);
    expect(drift(fitted, normals(1000, 1, random, 0.5)).changes).toMatchObject([{ kind: "shift" }]);
  });

  test.each<[string, string, (row: Row, at: number) => unknown, string]>([
    ["miles", "unit", (row) => 1609 * Number(row.miles), "times larger"],
    ["refund", "unit", (row) => Number(row.refund) / 100, "times smaller"],
    ["age", "emptied", () => null, "It is empty, though 100% of the training rows had a value."],
    ["plan", "missing", (row, at) => (at % 2 ? null : row.plan), "50% of the rows have no value"],
    ["age", "constant", () => 0, "Every value in it is 0"],
    ["age", "range", (row, at) => (at % 10 ? row.age : -999), "10% of its values are below 10"],
    ["member", "shift", () => true, "None of its values are false"],
    ["plan", "new-categories", (row, at) => (at % 4 ? row.plan : `v${at}`), "25% of its values"],
    ["plan", "mix", (_, at) => (at % 10 ? "pro" : "basic"), "90% of its values are 'pro'"],
    ["ordered", "range", () => new Date(0), "long before 2022-"],
    ["comment", "words", () => "das Paket kam zu spät und war leider kaputt", "usual words"],
    ["comment", "length", (row) => String(row.comment).slice(0, 12), "characters"],
  ])("finds in %s a change of kind %s", (column, kind, change, words) => {
    const { changes } = drift(
      model,
      changed((row, at) => ({ [column]: change(row, at) })),
    );
    const { importance } = columnOf(column);
    expect(changes).toMatchObject([
      { column, kind, importance, message: expect.stringContaining(words) },
    ]);
  });

  test("gives the factor of a changed unit, from a handful of rows", () => {
    const rows = changed(({ age }) => ({ age: 12 * Number(age) }));
    expect(drift(model, rows).changes[0].factor).toBeCloseTo(12, -0.5);
    expect(drift(model, rows.slice(0, 4)).changes).toMatchObject([{ column: "age" }]);
  });

  test.each([1609, 0.01, 2.2])("gives a factor of %d in a column of a few counts", (factor) => {
    const counts = (twos: number, scale = 1): Row[] =>
      Array.from({ length: 200 }, (_, at) => ({ x: scale * (at < twos ? 2 : at % 2) }));
    const fitted = withProfile(baselineRegressor().fit(counts(1), y.slice(0, 200)), counts(1));
    const [change] = drift(fitted, counts(8, factor)).changes;
    expect(change).toMatchObject({ kind: "unit", factor: Number(factor.toPrecision(2)) });
  });

  test("finds one value that is far off, but passes over one among many rows", () => {
    const rows = changed(({ age }, at) => ({ age: at === 0 ? 1609 * Number(age) : age }));
    expect(drift(model, rows.slice(0, 1)).changes).toMatchObject([
      { column: "age", kind: "range", message: expect.stringContaining("far above 80") },
    ]);
    expect(drift(model, rows).changes).toEqual([]);
  });

  test("finds a default that has filled a column of rare categories", () => {
    const tickets = (count: number, from: number): Row[] =>
      Array.from({ length: count }, (_, at) => ({ ticket: `t${from + (at >> 1)}` }));
    const rows = tickets(600, 0);
    const fitted = withProfile(pipeline(baselineRegressor()).fit(rows, y), rows);
    expect(drift(fitted, tickets(300, 1000)).changes).toEqual([]);
    expect(drift(fitted, Array(20).fill({ ticket: "unset" })).changes).toMatchObject([
      { kind: "mix", value: "unset", after: 1 },
    ]);
  });

  test("finds two swaps of kinds at once, and still refuses a cell that is only unreadable", () => {
    const monitor = driftMonitor(model);
    monitor.add(later);
    monitor.add(
      changed(({ age, plan, miles, region }) => ({
        age: plan,
        plan: age,
        miles: region,
        region: miles,
      })),
    );
    expect(monitor.result().changes.slice(0, 2)).toMatchObject([
      { column: "age", swappedWith: "plan", after: 0.5 },
      { column: "miles", swappedWith: "region", after: 0.5 },
    ]);
    expect(() => monitor.add(changed(() => ({ age: "old" })))).toThrow("'old'");
    expect(monitor.result().rows).toBe(600);
  });

  test.each([
    ["age", "miles"],
    ["plan", "region"],
    ["age", "plan"],
    ["member", "miles"],
    ["ordered", "region"],
  ])("says that %s and %s look swapped", (a, b) => {
    const { changes } = drift(
      model,
      changed((row) => ({ [a]: row[b], [b]: row[a] })),
    );
    const pairs = changes.map(({ column, swappedWith }) => [column, swappedWith]);
    expect(pairs.sort()).toEqual([
      [a, b],
      [b, a],
    ]);
  });

  test("says the same of rows that come in blocks", () => {
    const rows = changed(({ age }) => ({ age: Number(age) + 20, region: null }));
    const monitor = driftMonitor(model);
    for (let start = 0; start < rows.length; start += 7) monitor.add(rows.slice(start, start + 7));
    expect(monitor.result()).toEqual(drift(model, rows));
    expect(monitor.result().changes.map(({ column }) => column)).toEqual(["age", "region"]);
  });

  test("tells a model with no profile how to get one", () => {
    expect(() => drift(plain, later)).toThrow("withProfile(model, X)");
  });

  dataTest("raises no alarm on the test parts of real tables", async (pathOf) => {
    const [, ...lines] = readFileSync(pathOf("tables/index.csv"), "utf8").trim().split("\n");
    for (const [name, , , target] of lines.map((line) => line.split(","))) {
      const { X } = (await readTable(pathOf(`tables/${name}.train.csv.gz`))).xy(target);
      const any = Array.from({ length: X.rowCount }, (_, row) => row % 2);
      const like = withProfile(pipeline(autoPrepare(), ridge()).fit(X, any), X);
      const rows = await readTable(pathOf(`tables/${name}.test.csv.gz`), { like });
      for (const size of [1, 3, 10, 50, rows.rowCount])
        expect(drift(like, rows.take([...Array(size).keys()])).changes, name).toEqual([]);
    }
  });
});
