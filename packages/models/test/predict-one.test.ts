import * as models from "@sepal/models";
import { conformal, withMetadata } from "@sepal/models/internal";
import { expect, test, vi } from "vitest";
import { Kernel } from "../../linalg/dist/kernels/workspace.js";
import { importCompiled } from "../dist/conformance/answer-checks.js";
import { customers } from "./customers.js";
import { blobs, times } from "./sample.js";

const { autoPrepare, pipeline } = models;
const { rows, left, spend } = customers(400);
const row = { ...rows[0], plan: "basic", calls: 9 };
const scaled = autoPrepare({ standardize: true });
const model = pipeline(scaled, models.logisticRegression()).fit(rows, left);

function withProfile<Model extends models.Predictor>(fitted: Model): Model {
  const common = { missing: 0, importance: 0.3 };
  const joined = { low: Date.UTC(2022, 0), high: Date.UTC(2024, 0) };
  const columns = [
    { name: "plan", kind: "string", typical: "plus", ...common },
    { name: "calls", kind: "number", typical: 4, low: 0, high: 10, ...common },
    { name: "joined", kind: "date", ...joined, ...common },
  ] as const;
  return withMetadata(fitted, { profile: { rows: rows.length, columns } });
}

function sumOfEffects({ reasons }: models.RowAnswer): number {
  return reasons.reduce((sum, { effect }) => sum + effect, 0);
}

test("a record gets what predict and predictProba give it, however it is spelt", () => {
  const { plan: _, ...rest } = row;
  const spelt = { ...rest, " Plan": "BASIC ", calls: "9", extra: {} };
  const [no, yes] = model.predictProba([row]).data;
  expect(model.predictOne(spelt)).toEqual({
    label: "yes",
    probabilities: { no, yes },
    reasons: [],
    notes: [],
  });
});

test("reasons are the largest effects on the label's probability, with the row's own values", () => {
  const answer = model.predictOne({ ...row, calls: "9" }, { reasons: 99 });
  expect(answer.reasons.slice(0, 2)).toMatchObject([
    { column: "calls", value: "9" },
    { column: "plan", value: "basic" },
  ]);
  const base = 1 / (1 + Math.exp(-model.explain([row]).base[1]));
  expect(base + sumOfEffects(answer)).toBeCloseTo(answer.probabilities.yes, 12);
  expect(answer.reasons.find(({ column }) => column === "joined")?.value).toBe(
    (rows[0].joined as Date).toJSON(),
  );
  expect(model.predictOne(row, { reasons: 1 }).reasons).toHaveLength(1);
});

test("a column that is alike for every class is no reason", () => {
  const { X, y } = blobs(3000, 3, 3);
  const bayes = models.gaussianNB().fit(
    X.map((cells, at) => [...cells, Math.floor(at / 3) % 10]),
    y,
  );
  const { label, reasons } = bayes.predictOne([3, 0, 0, 9], { reasons: 4 });
  expect([label, reasons[0].column]).toEqual([0, "x0"]);
  expect(reasons.find(({ column }) => column === "x3")?.effect ?? 0).toBeCloseTo(0, 9);
});

test("a model with no contributions is compared with its profile's typical row, or says that it cannot be", () => {
  const neighbors = pipeline(
    models.columns([{ select: ["plan", "calls"], apply: scaled }]),
    models.kNeighborsRegressor(),
  ).fit(rows, spend);
  expect(neighbors.predictOne(row, { reasons: 2 })).toMatchObject({
    reasons: [],
    notes: [{ kind: "no-reasons" }],
  });
  const answer = withProfile(neighbors).predictOne(row, { reasons: 9 });
  const [typical] = neighbors.predict([{ plan: "plus", calls: 4 }]);
  expect(answer.reasons).toHaveLength(2);
  expect(typical + sumOfEffects(answer)).toBeCloseTo(answer.value, 9);
});

test("an unknown category and a far value are noted, or refused on request", () => {
  const profiled = withProfile(model);
  const odd = { ...row, plan: "Premum", calls: 21, joined: "1990-01-01" };
  expect(profiled.predictOne(odd).notes).toMatchObject([
    { kind: "unknown-category", column: "plan", value: "Premum" },
    {
      kind: "out-of-range",
      column: "calls",
      value: 21,
      message: expect.stringContaining("0 to 10"),
    },
    { kind: "out-of-range", column: "joined" },
  ]);
  expect(() => profiled.predictOne(odd, { unknown: "error" })).toThrow(
    "The row has 'Premum' for 'plan', which is none of the categories 'basic', 'plus', 'premium'.",
  );
  const usual = {
    ...row,
    id: "new",
    comment: "new words",
    calls: 20,
    joined: "2030-01-01",
    age: null,
  };
  expect(profiled.predictOne(usual, { unknown: "error" }).notes).toEqual([]);
});

test("a regressor gives its interval, or null", () => {
  const estimator = pipeline(scaled, models.ridge());
  const errors = {
    spread: null,
    leastSpread: 1,
    scores: times(20, Number),
    count: 99,
    isNonNegative: false,
  };
  const bounded = conformal({ estimator, errors }).fit(rows, spend) as models.RegressionModel;
  const [{ value, ...interval }] = bounded.predictInterval([row], { level: 0.8 });
  expect(bounded.predictOne(row, { level: 0.8 })).toMatchObject({ value, interval });
  expect(estimator.fit(rows, spend).predictOne(row)).toMatchObject({ value, interval: null });
});

test("a bad row is refused with its column and a remedy", () => {
  const { calls: _, ...lacking } = row;
  expect(() => model.predictOne(lacking)).toThrow("The row needs one key 'calls'. Use null");
  expect(() => model.predictOne({ ...row, calls: "many" })).toThrow("'many' for 'calls'");
  expect(() => model.predictOne({ ...row, calls: 1 / 0 })).toThrow("Infinity for 'calls'");
  expect(() => model.predictOne({ ...row, joined: "01/02/2024" })).toThrow(
    "Write it as 2024-03-25",
  );
  expect(() => model.predictOne(null as never)).toThrow("The row is null, not a record.");
  expect(() => model.predictOne(row, { unknown: "eror" as never })).toThrow("unknown");
});

test("loadModel takes parsed JSON, and leaves it as it is", () => {
  const text = models.saveModel(model);
  const parsed = JSON.parse(text);
  expect(models.loadModel(parsed).predictOne(row)).toEqual(model.predictOne(row));
  expect(JSON.stringify(parsed)).toBe(text);
  expect(() => models.loadModel({ name: "app" })).toThrow("It has the keys ['name']");
  expect(() => models.loadModel({ ...parsed, checksum: "0" })).toThrow("checksum");
});

test("where there is no WebAssembly, the error points to compiling", () => {
  vi.stubGlobal("WebAssembly", undefined);
  try {
    expect(() => new Kernel("").acquire()).toThrow(/compileModel/);
  } finally {
    vi.unstubAllGlobals();
  }
});

test("the order of a record's keys never stands in for the names that a model lacks", async () => {
  const X = [0, 1, 2, 3].map((value) => [value, 1]);
  const unnamed = models.logisticRegression().fit(X, [0, 0, 1, 1]);
  for (const predict of [(row: object) => unnamed.predictOne(row), await importCompiled(unnamed)]) {
    expect(predict([3, 0])).toMatchObject({ label: 1 });
    expect(predict({ x1: 0, x0: 3 })).toEqual(predict([3, 0]));
    expect(() => predict({ b: 0, a: 3 })).toThrow("without column names, so give it an array");
  }
});

test("contributions that cancel keep their effects, in any unit", () => {
  const X = [-1, 1].flatMap((a) => [-1, 1].map((b) => ({ a, b })));
  const opposed = { a: 1, b: -1 };
  for (const unit of [1, 1e-15, 1e9]) {
    const y = X.map(({ a, b }) => unit * (a + b + 5));
    const { reasons } = models.linearRegression().fit(X, y).predictOne(opposed, { reasons: 2 });
    expect(reasons.map(({ effect }) => effect / unit)).toEqual(
      [1, -1].map((sign) => expect.closeTo(sign, 9)),
    );
  }
  const corners = [X[0], X[3]];
  const logistic = models.logisticRegression({ tol: 1e-12 }).fit(corners, [0, 1]);
  const { label, reasons } = logistic.predictOne(opposed, { reasons: 2 });
  // At even odds, a probability moves a quarter as far as the log-odds.
  const effect = (logistic.explain([opposed]).contributions.at(-1)?.row(0)[0] ?? 0) / 4;
  expect(effect).toBeGreaterThan(0.1);
  expect(reasons.map(({ effect }) => effect * (label ? 1 : -1))).toEqual(
    [effect, -effect].map((value) => expect.closeTo(value, 9)),
  );
});
