import { readdirSync, readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { gzipSync } from "node:zlib";
import * as models from "@sepal/models";
import { compileModel } from "@sepal/models/compile";
import { importModel } from "@sepal/models/import";
import { blended, calibrated, conformal } from "@sepal/models/internal";
import { describe, expect, test } from "vitest";
import { fc } from "../../../testing/index.js";
import { additiveStages } from "../dist/compile/kinds/additive.js";
import { link } from "../dist/compile/link.js";
import { assertCompilesAlike, importCompiled } from "../dist/conformance/answer-checks.js";
import { customers } from "./customers.js";
import { bytesOf, importCases } from "./import-cases.js";
import { keeper } from "./own-estimators.mjs";
import { blobs, times } from "./sample.js";

const { autoPrepare, pipeline } = models;
const { rows, left, spend } = customers(400);
const later = customers(12, 1).rows;
const [first] = later;
const awkward = [
  { ...first, plan: " BASIC", member: "yes", joined: "3 March 2024", calls: "1,234.5" },
  { ...first, plan: "Premum", town: "Atlantis", comment: "zzz", age: null, joined: null },
  { ...first, plan: null, member: null, comment: null, joined: new Date(0), calls: "NA" },
  { ...first, calls: "many" },
  { ...first, joined: "01/02/2024" },
  { ...first, plan: {} },
  { ...first, calls: 1e308, age: -1e308 },
  { ...first, calls: undefined, id: undefined },
  Object.fromEntries(Object.entries(first).map(([key, cell]) => [key.toUpperCase(), cell])),
  Object.values(first),
  {},
];
const scaled = (final: models.Estimator) => pipeline(autoPrepare({ standardize: true }), final);
const boosting = models.gradientBoosting({ maxIter: 15 });
const forest = pipeline(autoPrepare(), models.randomForest({ nEstimators: 5 }));

describe("a table of every kind of column", () => {
  const classifiers = {
    logistic: scaled(models.logisticRegression()),
    "naive Bayes": scaled(models.gaussianNB()),
    forest,
    "boosting on raw text": boosting,
    "boosting, prepared": pipeline(autoPrepare(), boosting),
    "stratified baseline": models.baseline({ strategy: "stratified" }),
    "boosted naive Bayes": scaled(
      models.adaBoost({ estimator: models.gaussianNB(), nEstimators: 3 }),
    ),
    "steps by column": pipeline(
      models.columns([
        { select: ["plan", "member"], apply: models.oneHot({ drop: "first" }) },
        {
          select: ["town"],
          apply: pipeline(models.imputer({ strategy: "mostFrequent" }), models.targetEncoder()),
        },
        { select: ["comment"], apply: models.textFeatures({ output: "terms" }) },
        {
          select: ["joined"],
          apply: pipeline(models.dateParts(), models.minMaxScaler({ clip: true })),
        },
        { select: ["age", "calls"], apply: pipeline(models.imputer(), models.signedLog()) },
      ]),
      models.logisticRegression(),
    ),
    "a threshold on a calibrated blend": models.thresholded({
      threshold: 0.3,
      positive: "yes",
      estimator: calibrated({
        map: {
          method: "sigmoid",
          floor: 1e-6,
          curves: times(2, () => ({ slope: 0.8, intercept: 0.1 })),
        },
        estimator: blended({
          members: [
            boosting,
            forest,
            scaled(models.kNeighbors()),
            scaled(models.tabularNetwork({ maxIter: 3 })),
          ],
          weights: [0.4, 0.3, 0.2, 0.1],
        }),
      }) as models.Classifier,
    }),
  };

  test.each(Object.entries(classifiers))("%s answers alike", (_, spec) =>
    assertCompilesAlike(spec.fit(rows, left), [...later, ...awkward]),
  );

  test("so do intervals whose width is itself predicted, at any level", async () => {
    const regressor = models.gradientBoostingRegressor({ maxIter: 10, loss: "poisson" });
    const withPrediction = rows.map((row, at) => ({ ...row, "(prediction)": spend[at] }));
    const spread = regressor.fit(withPrediction, spend);
    const errors = {
      spread,
      leastSpread: 1,
      scores: times(20, (at) => at / 10),
      count: 99,
      isNonNegative: true,
    };
    const model = conformal({ estimator: regressor, errors }).fit(
      rows,
      spend,
    ) as models.RegressionModel;
    await assertCompilesAlike(model, [...later, ...awkward]);
    const predict = await importCompiled(model, { level: 0.5 });
    const [{ value, low, high }] = model.predictInterval([first], { level: 0.5 });
    const [lowest, highest] = [low, high].map((end) => expect.closeTo(end, 9));
    expect(predict(first)).toMatchObject({
      value: expect.closeTo(value, 9),
      interval: { low: lowest, high: highest },
    });
  });
});

test("too few errors for the default level give no interval, and refuse a level that was asked for", async () => {
  const errors = {
    spread: null,
    leastSpread: 1,
    scores: [1, 2, 3],
    count: 3,
    isNonNegative: false,
  };
  const model = conformal({ estimator: scaled(models.ridge()), errors }).fit(rows, spend);
  await assertCompilesAlike(model, later);
  expect((await importCompiled(model))(first)).toMatchObject({ interval: null });
  expect(() => compileModel(model, { level: 0.9 })).toThrow("3 training rows support");
});

test("a linear model of numbers and categories is one sum, and answers alike", async () => {
  const plain = (row: object): object => ({ ...row, joined: 0, comment: null });
  const [X, asked] = [rows, [...later, ...awkward.slice(0, -2)]].map((some) => some.map(plain));
  const prepare = autoPrepare({ standardize: true, maxCategories: 3 });
  const bands = spend.map((value, row) => `${left[row]} ${value > spend[0]}`);
  for (const model of [
    pipeline(prepare, models.logisticRegression()).fit(X, left),
    pipeline(prepare, models.logisticRegression()).fit(X, bands),
    pipeline(autoPrepare(), models.ridge()).fit(X, spend),
    pipeline(prepare, models.ridge()).fit(
      X,
      spend.map((value) => value * 1e-12),
    ),
  ]) {
    expect(additiveStages(model, model.schema.columns)).toBeDefined();
    await assertCompilesAlike(model, asked);
  }
});

test.each(importCases)("the imported $file answers alike", ({ file, options, rows }) =>
  assertCompilesAlike(importModel(bytesOf(file), options), rows.slice(0, 60)),
);

test("every saved model of every format version answers alike", async () => {
  const folder = new URL("fixtures/saved/", import.meta.url);
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!name.endsWith(".json")) continue;
    const { saved, query } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
    const loaded = models.loadModel<models.Model | models.FittedTransformer>(saved);
    if ("predict" in loaded) await assertCompilesAlike(loaded, query);
  }
});

test("names, categories and labels stay data", async () => {
  const hostile = [
    "*/",
    `\${x}`,
    "__proto__",
    "constructor",
    "</script>",
    '"`\\',
    "a\u2028b\nc",
    "\uE0000\uE001",
    "$&",
    "@x",
  ];
  const texts = fc.uniqueArray(fc.constantFrom(...hostile), { minLength: 3, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(texts, texts, texts, async (names, categories, labels) => {
      const table = times(60, (row) =>
        Object.fromEntries(
          names.map((name, col) => [name, col ? categories[(row * col) % 3] : row]),
        ),
      );
      const model = scaled(models.logisticRegression()).fit(
        table,
        times(60, (row) => labels[row % 3]),
      );
      await assertCompilesAlike(model, [...table.slice(0, 3), {}]);
      const answer = (await importCompiled(model))(table[1]) as models.ClassAnswer;
      expect(answer.label).toBe(labels[1]);
      expect(Object.keys(answer.probabilities).sort()).toEqual(labels.toSorted());
      expect(compileModel(model)).not.toMatch(/<\/script|\u2028/);
    }),
    { numRuns: 25 },
  );
});

test("long arrays of any numbers are written exactly", () => {
  const kinds = [
    fc.double(),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    fc.maxSafeInteger(),
    fc.nat(),
    fc.constant(3),
  ];
  for (const kind of kinds) {
    const numbers = Float64Array.from(fc.sample(kind, 300));
    const { statements, expression } = link(numbers, new Set(), false);
    expect(runInThisContext(`{${statements}${expression}}`)).toEqual(numbers);
  }
});

test("a module needs nothing, and holds only what its model uses", () => {
  const { X, y } = blobs(200, 8, 2);
  const source = compileModel(scaled(models.logisticRegression()).fit(X, y));
  expect(source).not.toMatch(
    /\b(?:import|require|WebAssembly|eval|Function)\b|january|Extended_Pictographic/,
  );
  expect(gzipSync(source).length).toBeLessThan(4000);
});

test("100 rounds of boosting come to under 40 KB", () => {
  const { X, y } = blobs(5000, 20, 2, 0, 8);
  expect(gzipSync(compileModel(models.gradientBoosting().fit(X, y))).length).toBeLessThan(40_000);
});

test("reasons that were not compiled in are a note", async () => {
  const predict = await importCompiled(boosting.fit(rows, left));
  expect(predict(first, { reasons: 2 })).toMatchObject({
    reasons: [],
    notes: [{ kind: "no-reasons" }],
  });
});

test("what is not a built-in model is refused by name", () => {
  const { X, y } = blobs(30, 2, 2);
  expect(() => compileModel(pipeline(autoPrepare(), keeper()).fit(X, y))).toThrow(
    /'keeper', which is not built in/,
  );
  expect(() => compileModel(boosting as never)).toThrow("not gradientBoosting before fitting");
  expect(() => compileModel(autoPrepare().fit(X) as never)).toThrow(
    "not the transformer autoPrepare",
  );
});

test("reasons that tie or cancel, as they do in small tables, come in the same order", async () => {
  const table = fc.array(fc.tuple(fc.nat(2), fc.nat(2), fc.nat(2), fc.nat(2)), {
    minLength: 30,
    maxLength: 30,
  });
  await fc.assert(
    fc.asyncProperty(table, fc.integer({ min: 2, max: 5 }), async (X, classes) => {
      const y = X.map((_, row) => row % classes);
      const model = models.gradientBoosting({ maxIter: 1, minSamplesLeaf: 2 }).fit(X, y);
      await assertCompilesAlike(model, X);
    }),
    { numRuns: 25 },
  );
});
